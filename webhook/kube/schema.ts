import schema from '../../data/kubernetes-schema.json' with { type: 'json' };

/**
 * `string`, `integer`, `number`, `boolean`, `quantity`, `int-or-string` or `any`; a built-in kind or a named type such as
 * `PodSpec`; or a list or map of one of these.
 */
export type SchemaType = string | { readonly list: SchemaType } | { readonly map: SchemaType };

export type Fields = Readonly<Record<string, SchemaType>>;

// Generated from an API server's OpenAPI by scripts/generate-schema.js.
const TYPES: ReadonlyMap<SchemaType, Fields> = new Map<SchemaType, Fields>(Object.entries(schema.types));

/** The fields of a built-in kind or a named type. Scalars, lists, maps, `any` and custom kinds have none. */
export function fieldsOf(type: SchemaType): Fields | undefined {
  return TYPES.get(type);
}

/** The type of `value.name`: a declared field, or any key of a map or of `any`. */
export function fieldType(type: SchemaType, name: string): SchemaType | undefined {
  if (typeof type !== 'string') return 'map' in type ? type.map : undefined;
  if (type === 'any') return type;
  const fields = fieldsOf(type);
  return fields && Object.hasOwn(fields, name) ? fields[name] : undefined;
}

/** The type of a list's items or a map's values. */
export function itemType(type: SchemaType): SchemaType | undefined {
  if (typeof type === 'string') return type === 'any' ? type : undefined;
  return 'list' in type ? type.list : type.map;
}
