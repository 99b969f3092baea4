import { precompileBuiltIns } from '../webhook/cli/built-in-rules.ts';

// Checking the built-in rules would take longer than all the rest of a small run.
void precompileBuiltIns();
