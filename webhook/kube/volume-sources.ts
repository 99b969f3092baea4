/** The fields without which the API server refuses a volume's source. */
import { kindOf } from './kinds.ts';
import { isRecord, type KubeObject, nameOf } from './object.ts';
import { podSpecOf } from './pods/workload.ts';
import { childOf } from './pointer.ts';

export interface IncompleteSource {
  /** Such as `nfs`. */
  readonly type: string;
  readonly volumeName: string;
  readonly missing: readonly string[];
  /** The volume of a pod, or the spec of a PersistentVolume. */
  readonly holder: object;
}

const SHARED = {
  nfs: ['server', 'path'],
  hostPath: ['path'],
  iscsi: ['targetPortal', 'iqn'],
  azureFile: ['secretName', 'shareName'],
  azureDisk: ['diskName', 'diskURI'],
  awsElasticBlockStore: ['volumeID'],
  gcePersistentDisk: ['pdName'],
  vsphereVolume: ['volumePath'],
  cinder: ['volumeID'],
  flexVolume: ['driver'],
};

const IN_POD = new Map(
  Object.entries({
    ...SHARED,
    csi: ['driver'],
    persistentVolumeClaim: ['claimName'],
    configMap: ['name'],
    secret: ['secretName'],
  }),
);

const IN_VOLUME = new Map(Object.entries({ ...SHARED, csi: ['driver', 'volumeHandle'], local: ['path'] }));

function check(found: IncompleteSource[], holder: unknown, volumeName: string, required: typeof IN_POD): void {
  if (!isRecord(holder)) return;
  for (const type in holder) {
    const missing = required.get(type)?.filter((field) => !childOf(holder[type], field));
    if (missing?.length) found.push({ type, volumeName, missing, holder });
  }
}

export function incompleteSourcesOf(object: KubeObject): IncompleteSource[] {
  const found: IncompleteSource[] = [];
  if (kindOf(object) === 'PersistentVolume') check(found, object.spec, nameOf(object), IN_VOLUME);
  else for (const volume of podSpecOf(object).volumes ?? []) check(found, volume, volume.name, IN_POD);
  return found;
}
