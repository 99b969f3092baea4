#!/usr/bin/env node
import { runBundle } from './bundle.ts';

runBundle(__dirname, { require, process });
