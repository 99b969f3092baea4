/** What the volume binder will do with a claim. Checked against the real one in test/cluster. */

import { type ClusterState, perState, requireCoverage } from '../cluster-state.ts';
import type { PersistentVolume, StorageClass } from '../types.ts';
import { type ClaimSite, firstNameOf, isBound } from './claim-sites.ts';
import { claimNamesIn, leftToOperator } from './operator-sites.ts';
import { isSealed, reservationsOf } from './prebinding.ts';
import {
  type ClaimClass,
  claimClassOf,
  classesAreKnown,
  describeClass,
  isSameClass,
  NO_PROVISIONER,
  volumeClassOf,
} from './storage-class.ts';
import { capacityMismatches, type Mismatch, type Reservation, reservationOf } from './volume-fit.ts';
import { freeVolumesFor } from './volume-pool.ts';
import { volumesTakenBefore } from './volume-queue.ts';

/** A volume that the claim names, or whose claimRef names the claim. */
export interface Prebinding {
  readonly by: 'volumeName' | 'claimRef';
  readonly volume: PersistentVolume;
  readonly reservedFor: Reservation;
  readonly mismatches: readonly Mismatch[];
}

interface BindingResult {
  /** A template is `bound` once each of its claims exists and is judged itself. See facts/records.ts for the rest. */
  readonly outcome: 'bound' | 'prebound' | 'matched' | 'provisioned' | 'pending' | 'unknown';
  readonly volume?: PersistentVolume;
  readonly prebinding?: Prebinding;
  readonly waiting: number;
  readonly fitting: number;
  readonly settled: boolean;
}

export interface Binding extends BindingResult {
  readonly name: string;
  readonly className: string;
  readonly classSource: ClaimClass['source'];
  readonly classText: string;
  readonly classesKnown: boolean;
  readonly storageClass?: StorageClass;
  readonly provisioner: string;
  readonly delayed: boolean;
}

type ClassFacts = Omit<Binding, keyof BindingResult>;

function settled(outcome: BindingResult['outcome'], volume?: PersistentVolume, prebinding?: Prebinding): BindingResult {
  return { outcome, volume, prebinding, waiting: 0, fitting: 0, settled: true };
}

function outcomeByName(state: ClusterState, site: ClaimSite, claimClass: ClaimClass): BindingResult {
  const { claim, owner } = site;
  const exists = (name: string): unknown =>
    state.objects.get('PersistentVolumeClaim', owner.metadata.namespace, name, owner);
  // The claims that a template has made are judged themselves, and are not its rivals.
  if (site.form !== 'claim' && claimNamesIn(state.objects, site).every(exists)) return settled('bound');
  const volume = state.objects.get('PersistentVolume', undefined, claim.spec?.volumeName ?? '', owner);
  if (!volume) return settled(isBound(claim) ? 'bound' : 'unknown');
  const reservedFor = reservationOf(volume, owner, firstNameOf(site));
  const prebinding = { by: 'volumeName', volume, reservedFor, mismatches: [] } as const;
  if (isBound(claim)) return settled('bound', volume, prebinding);
  // When both name each other the binder checks nothing at all.
  if (reservedFor === 'this') return settled('prebound', volume, prebinding);
  if (reservedFor !== 'nobody') return settled('pending', undefined, prebinding);
  const sameClass = isSameClass(claimClass, volume);
  const found: Mismatch[] = capacityMismatches(claim, volume);
  if (sameClass === false) {
    const offered = describeClass({ name: volumeClassOf(volume), source: 'stated' });
    found.unshift({ field: 'storageClassName', wanted: describeClass(claimClass), offered });
  }
  if (found.length > 0) return settled('pending', undefined, { ...prebinding, mismatches: found });
  return settled(sameClass ? 'prebound' : 'unknown', volume, prebinding);
}

function outcomeBySearch(state: ClusterState, site: ClaimSite, facts: ClassFacts, waiting: number): BindingResult {
  const { claim } = site;
  const unserved = (outcome: BindingResult['outcome']): BindingResult => ({
    outcome,
    volume: undefined,
    prebinding: undefined,
    waiting,
    fitting: 0,
    settled: false,
  });
  if (facts.classSource === 'assumed') return unserved('unknown');
  const fits = freeVolumesFor(state, facts.className, claim);
  const taken = fits.count > 0 ? volumesTakenBefore(state, site) : 0;
  if (fits.count > taken) {
    const isSole = fits.count === 1 && waiting === 1 && Object.keys(claim.spec?.selector ?? {}).length > 0;
    return { outcome: 'matched', volume: fits.at(taken), waiting, fitting: fits.count - taken, settled: isSole };
  }
  // Provisioners refuse a claim with a selector, even an empty one.
  if (facts.provisioner && !claim.spec?.selector) return unserved('provisioned');
  return unserved(facts.className === '' || facts.storageClass || facts.classesKnown ? 'pending' : 'unknown');
}

function outcomeOf(state: ClusterState, site: ClaimSite, claimClass: ClaimClass, facts: ClassFacts): BindingResult {
  const { claim } = site;
  if (claim.spec?.volumeName || isBound(claim)) return outcomeByName(state, site, claimClass);
  const { waiting, held, unfit } = reservationsOf(state, site);
  if (waiting === 0) return settled(held && !isSealed(held) ? 'prebound' : 'bound', held);
  const searched = outcomeBySearch(state, site, facts, waiting);
  if (!unfit) return searched;
  return {
    ...searched,
    prebinding: { by: 'claimRef', volume: unfit, reservedFor: 'this', mismatches: capacityMismatches(claim, unfit) },
  };
}

/** Field by field, so that all bindings have one hidden class: most rules on claims read them. */
function withOutcome(facts: ClassFacts, result: BindingResult): Binding {
  const { name, className, classSource, classText, classesKnown, storageClass, provisioner, delayed } = facts;
  const { outcome, volume, prebinding, waiting, fitting, settled } = result;
  return {
    name,
    className,
    classSource,
    classText,
    classesKnown,
    storageClass,
    provisioner,
    delayed,
    outcome,
    volume,
    prebinding,
    waiting,
    fitting,
    settled,
  };
}

export const bindingOf: (state: ClusterState, site: ClaimSite) => Binding = perState((state, site) => {
  requireCoverage(state, 'PersistentVolume');
  requireCoverage(state, 'StorageClass');
  const claimClass = claimClassOf(state, site);
  const storageClass: StorageClass | undefined = state.objects.get(
    'StorageClass',
    undefined,
    claimClass.name,
    site.owner,
  );
  const provisioner = storageClass?.provisioner ?? '';
  // Whether a volume fits cannot be told without the modes and the size.
  if (
    site.operator?.incomplete &&
    (site.claim.spec?.volumeName || state.objects.find('PersistentVolume', 'free', claimClass.name).length > 0)
  )
    throw leftToOperator(site);
  const facts: ClassFacts = {
    name: site.name,
    className: claimClass.name,
    classSource: claimClass.source,
    classText: describeClass(claimClass),
    // A class that is defined twice exists, though nobody can say which definition counts.
    classesKnown:
      classesAreKnown(state, site.owner) &&
      (storageClass !== undefined || state.objects.find('StorageClass', 'name', claimClass.name).length === 0),
    storageClass,
    provisioner: provisioner === NO_PROVISIONER ? '' : provisioner,
    delayed: storageClass?.volumeBindingMode === 'WaitForFirstConsumer',
  };
  return withOutcome(facts, outcomeOf(state, site, claimClass, facts));
});
