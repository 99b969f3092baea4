import { defineScalarTag, mapTag, NOT_RESOLVED, nullYaml11Tag, Schema, seqTag, strTag } from 'js-yaml';
import { decodeBase64 } from './base64.ts';
import { isRecord } from './object.ts';
import { setField } from './schema-conform.ts';

export const MERGE_KEY = '<<';

const TRUE = /^(?:y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/;
const FALSE = /^(?:n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/;

function resolveNumber(source: string): number | typeof NOT_RESOLVED {
  // Many a text starts like a number, as a size or a flag does.
  if (/[^-+._\da-fox]/i.test(source)) return NOT_RESOLVED;
  const digits = source.replaceAll('_', '').replace(/^[-+]/, '');
  const literal = /^0[0-7]+$/.test(digits) ? `0o${digits}` : digits;
  const value = /^[\d.]/.test(literal) ? Number(literal) : Number.NaN;
  if (!Number.isFinite(value)) return NOT_RESOLVED;
  return source[0] === '-' ? 0 - value : value;
}

function addPair(record: Record<string, unknown>, key: unknown, value: unknown): string {
  if (typeof key === 'object' && key !== null) return 'a key must be a string, not a map or a list';
  if (key !== MERGE_KEY) {
    setField(record, String(key), value);
    return '';
  }
  // Unlike in standard YAML, a merge overrides the keys before it. Of several merged maps, the first wins.
  for (const merged of [value].flat().reverse()) {
    if (!isRecord(merged)) return 'only a map or a list of maps can be merged';
    for (const field in merged) setField(record, field, merged[field]);
  }
  return '';
}

const identify = (): boolean => false;
const scalar = { implicit: true, identify };
const number = { ...scalar, implicitFirstChars: [...'-+.0123456789'], resolve: resolveNumber };
const map = { ...mapTag, addPair };

/** YAML as kubectl reads it: the scalars of YAML 1.1 without dates and base 60, and unknown tags ignored. */
export const KUBECTL_YAML: Schema = new Schema([
  strTag,
  seqTag,
  map,
  nullYaml11Tag,
  defineScalarTag('tag:yaml.org,2002:bool', {
    ...scalar,
    implicitFirstChars: [...'yYnNoOtTfF'],
    resolve: (source) => TRUE.test(source) || (FALSE.test(source) ? false : NOT_RESOLVED),
  }),
  defineScalarTag('tag:yaml.org,2002:int', number),
  defineScalarTag('tag:yaml.org,2002:float', { ...number, implicit: false }),
  defineScalarTag('tag:yaml.org,2002:binary', {
    identify,
    resolve: decodeBase64,
  }),
  defineScalarTag('', { matchByTagPrefix: true, identify, resolve: (source) => source }),
  { ...seqTag, tagName: '', matchByTagPrefix: true },
  { ...map, tagName: '', matchByTagPrefix: true },
]);
