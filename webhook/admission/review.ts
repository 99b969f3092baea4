import { applyDefaults, setNamespace } from '../kube/defaults.ts';
import { isRecord, type KubeObject } from '../kube/object.ts';
import { conform } from '../kube/schema-conform.ts';
import type { Operation } from '../rules/rule.ts';

export const REVIEW_VERSION = 'admission.k8s.io/v1';

/** Far above the deepest real objects, which are the schemas of custom resources, and far below what overflows a stack. */
const MAX_DEPTH = 256;

const OPERATIONS: readonly Operation[] = ['CREATE', 'UPDATE', 'DELETE'];

export interface UserInfo {
  readonly username: string;
  readonly groups: readonly string[];
}

export interface AdmissionRequest {
  readonly uid: string;
  readonly operation: Operation;
  /** Such as `apps/deployments` or `/pods`. For a subresource it is the parent's. */
  readonly resource: string;
  readonly subresource?: string;
  readonly userInfo: UserInfo;
  /** On DELETE, the object that is to go. */
  readonly object: KubeObject;
  readonly oldObject?: KubeObject;
  /** The object exactly as it was sent, which is what a patch applies to. */
  readonly sent: KubeObject;
  readonly options?: Readonly<Record<string, unknown>>;
  readonly dryRun: boolean;
}

/** Its message names the field at fault and never quotes a value, which might be a Secret's. */
export class MalformedReview extends Error {}

export function parseReview(body: string): AdmissionRequest {
  const review = parseJson(body);
  demand(isRecord(review) && review.kind === 'AdmissionReview', 'kind must be AdmissionReview');
  demand(review.apiVersion === REVIEW_VERSION, `apiVersion must be ${REVIEW_VERSION}`);
  demand(!isDeeperThan(MAX_DEPTH, review), `it is nested more than ${MAX_DEPTH} levels deep`);
  const { request } = review;
  demand(isRecord(request), 'request must be an object');
  const uid = optional(request.uid, isText, 'request.uid must be a string');
  demand(uid, 'request.uid is missing');
  const operation = OPERATIONS.find((name) => name === request.operation);
  demand(operation, `request.operation must be one of ${OPERATIONS.join(', ')}`);
  const namespace = optional(request.namespace, isText, 'request.namespace must be a string') || undefined;
  const sent = operation === 'DELETE' ? undefined : parseObject(request.object, 'request.object', operation);
  const old = operation === 'CREATE' ? undefined : parseObject(request.oldObject, 'request.oldObject', operation);
  const oldObject = old && asStored(old, 'request.oldObject', namespace);
  const object = sent ? asStored(sent, 'request.object', namespace) : (oldObject as KubeObject);
  return {
    uid,
    operation,
    resource: parseResource(request.resource),
    subresource: optional(request.subResource, isText, 'request.subResource must be a string') || undefined,
    userInfo: parseUser(request.userInfo),
    object,
    oldObject,
    sent: sent ?? object,
    options: optional(request.options, isRecord, 'request.options must be an object'),
    dryRun: request.dryRun === true,
  };
}

function parseJson(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch (error) {
    // The parser's own message quotes the text around the fault.
    const position = / at position \d+/.exec(String(error))?.[0] ?? '';
    throw new MalformedReview(`the body is not valid JSON${position}`);
  }
}

function parseResource(value: unknown): string {
  const { group, resource } = optional(value, isRecord, 'request.resource must be an object') ?? {};
  return `${isText(group) ? group : ''}/${isText(resource) ? resource : ''}`;
}

function parseUser(value: unknown): UserInfo {
  const user = optional(value, isRecord, 'request.userInfo must be an object');
  return {
    ...user,
    username: optional(user?.username, isText, 'request.userInfo.username must be a string') ?? '',
    groups: optional(user?.groups, isTextList, 'request.userInfo.groups must be a list of strings') ?? [],
  };
}

function parseObject(value: unknown, place: string, operation: Operation): KubeObject {
  if (value === undefined || value === null) throw new MalformedReview(`${operation} needs ${place}`);
  if (!isRecord(value) || !isText(value.apiVersion) || !isText(value.kind) || !isRecord(value.metadata)) {
    throw new MalformedReview(`${place} must be an object with apiVersion, kind and metadata`);
  }
  return value as KubeObject;
}

/** What an API server sends has managedFields, the right shapes and its defaults. A hand-written object may have none. */
function asStored(object: KubeObject, place: string, namespace = 'default'): KubeObject {
  if (object.metadata.managedFields) return object;
  const copy = conformed(object, place);
  setNamespace(copy, namespace);
  applyDefaults(copy);
  return copy;
}

/** A copy, unless a field has a shape that Kubernetes does not allow. */
export function conformed(object: KubeObject, place: string): KubeObject {
  const { object: copy, mismatches } = conform(object);
  const [first] = mismatches;
  if (first) throw new MalformedReview(`${[place, ...first.path].join('.').slice(0, 200)} ${first.cause}`);
  return copy;
}

function isDeeperThan(levels: number, node: unknown): boolean {
  if (typeof node !== 'object' || node === null) return false;
  if (levels === 0) return true;
  if (Array.isArray(node)) {
    for (const item of node) if (isDeeperThan(levels - 1, item)) return true;
  } else for (const key in node) if (isDeeperThan(levels - 1, (node as Record<string, unknown>)[key])) return true;
  return false;
}

function demand(condition: unknown, cause: string): asserts condition {
  if (!condition) throw new MalformedReview(cause);
}

function optional<Value>(value: unknown, is: (value: unknown) => value is Value, cause: string): Value | undefined {
  if (value === undefined || value === null) return undefined;
  demand(is(value), cause);
  return value;
}

function isText(value: unknown): value is string {
  return typeof value === 'string';
}

function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every(isText);
}
