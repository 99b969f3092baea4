/** The objects that the benchmarks read. */
import { dump } from 'js-yaml';

export const yamlOf = (objects) =>
  objects.map((object) => dump(object, { noRefs: true, skipInvalid: true })).join('---\n');

const CLASS = {
  apiVersion: 'storage.k8s.io/v1',
  kind: 'StorageClass',
  metadata: { name: 'disk', annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } },
  provisioner: 'ebs.csi.aws.com',
  volumeBindingMode: 'WaitForFirstConsumer',
};

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export function claim(name, namespace, spec = {}) {
  return {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name, namespace },
    spec: {
      accessModes: ['ReadWriteOnce'],
      storageClassName: 'disk',
      resources: { requests: { storage: '5Gi' } },
      ...spec,
    },
  };
}

export function volume(name, spec, labels) {
  return {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name, labels },
    spec: { accessModes: ['ReadWriteOnce'], capacity: { storage: '10Gi' }, ...spec },
  };
}

export function deployment(name, namespace, claims) {
  const container = {
    name: 'app',
    image: `registry.example.com/${name}:1.0`,
    ports: [{ containerPort: 8080 }],
    resources: { requests: { cpu: '100m', memory: '128Mi' } },
    volumeMounts: claims.map((_, index) => ({ name: `data-${index}`, mountPath: `/data/${index}` })),
  };
  const volumes = claims.map((claimName, index) => ({ name: `data-${index}`, persistentVolumeClaim: { claimName } }));
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name, namespace },
    spec: {
      replicas: 1,
      strategy: { type: 'Recreate' },
      selector: { matchLabels: { app: name } },
      template: { metadata: { labels: { app: name } }, spec: { containers: [container], volumes } },
    },
  };
}

/** One fault for each check in peers/storage.rego: our rule, the peer's name for it, and how it is planted. */
export const FAULTS = [
  [
    'duplicate-claim-in-pod',
    'duplicate-claim',
    (app) => {
      app.workload = deployment(app.name, app.namespace, [app.name, app.name]);
    },
  ],
  [
    'duplicate-container-name',
    'duplicate-container',
    (app) => {
      app.workload.spec.template.spec.containers.push({ name: 'app', image: 'sidecar:1' });
    },
  ],
  [
    'rwo-multiple-replicas',
    'rwo-replicas',
    (app) => {
      app.workload.spec.replicas = 3;
    },
  ],
  [
    'rwo-rolling-update',
    'rwo-surge',
    (app) => {
      app.workload.spec.strategy = undefined;
    },
  ],
  [
    'hostpath-class-mismatch',
    'shadowed-pv',
    (app) => {
      app.claim.spec.storageClassName = undefined;
      app.volume = volume(`${app.name}-pv`, { hostPath: { path: `/srv/${app.name}` } });
    },
  ],
  [
    'storage-class-not-found',
    'missing-class',
    (app) => {
      app.claim.spec.storageClassName = 'gone';
    },
  ],
  [
    'millibyte-quantity',
    'milli-storage',
    (app) => {
      app.claim.spec.resources.requests.storage = '500m';
    },
  ],
];

/** Deployments with a claim each. One in ten has a hand-made volume, and seven in a hundred have a fault. */
export function fleet(count) {
  const planted = [];
  const objects = times(count, (index) => {
    const [name, namespace] = [`app-${index}`, `team-${index % 50}`];
    const app = { name, namespace, workload: deployment(name, namespace, [name]), claim: claim(name, namespace) };
    const fault = FAULTS[(index % 100) - 1];
    if (fault) {
      fault[2](app);
      planted.push(`${fault[0]} ${name}`);
    }
    if (index % 10 === 0) {
      app.claim.spec.volumeName = `${name}-disk`;
      app.volume = volume(`${name}-disk`, {
        storageClassName: 'disk',
        csi: { driver: CLASS.provisioner, volumeHandle: name },
      });
    }
    return [app.volume ?? [], app.claim, app.workload].flat();
  });
  return { objects: [CLASS, ...objects.flat()], planted };
}

const share = (index, spec, labels) =>
  volume(`spare-${index}`, { nfs: { server: 'nas', path: `/${index}` }, ...spec }, labels);

/** Inputs that make a naive checker quadratic, by their size at full scale. */
export const AWKWARD_SHAPES = [
  {
    name: 'spare volumes against class-less claims',
    size: 5000,
    make: (size) => [
      CLASS,
      ...times(size, share),
      ...times(size, (index) => claim(`data-${index}`, 'default', { storageClassName: undefined })),
    ],
  },
  {
    name: 'static volumes against claims that select them',
    size: 5000,
    make: (size) => [
      ...times(size, (index) => share(index, { storageClassName: 'manual' }, { tier: 'gold', id: `n${index}` })),
      ...times(size, (index) =>
        claim(`data-${index}`, 'default', {
          storageClassName: 'manual',
          selector: { matchLabels: { tier: 'gold', id: `n${index}` } },
        }),
      ),
    ],
  },
  {
    name: 'workloads on one claim',
    size: 5000,
    make: (size) => [
      CLASS,
      claim('data', 'default'),
      ...times(size, (index) => deployment(`app-${index}`, 'default', ['data'])),
    ],
  },
  {
    name: 'volumes of one pod, each claim twice',
    size: 3000,
    make: (size) => [
      CLASS,
      ...times(size / 2, (index) => claim(`data-${index}`, 'default')),
      deployment(
        'app',
        'default',
        times(size, (index) => `data-${index >> 1}`),
      ),
    ],
  },
];

/** A Deployment with what a real one carries, which the API server stores as about 6 KB. */
export function typicalDeployment(name, namespace) {
  const workload = deployment(name, namespace, [name]);
  const { spec } = workload.spec.template;
  Object.assign(spec.containers[0], {
    env: times(22, (index) => ({ name: `SETTING_${index}`, value: `value-${index}` })),
    readinessProbe: { httpGet: { path: '/ready', port: 8080 } },
    resources: { requests: { cpu: '100m', memory: '128Mi' }, limits: { memory: '512Mi' } },
  });
  spec.containers[0].volumeMounts.push(
    { name: 'config', mountPath: '/etc/app' },
    { name: 'cache', mountPath: '/cache' },
  );
  spec.containers.push({
    name: 'logs',
    image: 'registry.example.com/logs:2.1',
    volumeMounts: [{ name: 'cache', mountPath: '/cache' }],
  });
  spec.volumes.push({ name: 'config', configMap: { name } }, { name: 'cache', emptyDir: {} });
  return workload;
}
