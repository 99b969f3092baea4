/** Finds where the objects that a finding relates are written. */
import type { Finding, Related } from '../engine/finding.ts';
import { definitionFor } from '../engine/snapshot/snapshot.ts';
import { groupBy, perObject } from '../kube/memo.ts';
import { describeReference, type KubeObject, nameOf, referenceTo } from '../kube/object.ts';
import type { ReportedFinding, ReportedRelation } from './report.ts';

type Placer = (finding: Finding, from: KubeObject) => ReportedRelation[] | undefined;

/** An object that is not among the subjects, such as one of a cluster, gets no place. */
export function createRelationPlacer<S extends { readonly object: KubeObject }>(
  subjects: readonly S[],
  placeOf?: (subject: S, finding: Finding) => Partial<ReportedFinding>,
): Placer {
  let byName: Map<string, S[]> | undefined;

  function subjectOf({ object: reference }: Related, from: KubeObject): S | undefined {
    byName ??= groupBy(subjects, ({ object }) => [nameOf(object)]);
    const sameName = byName.get(reference.name);
    const namesakes = (sameName && byReferenceOf(sameName).get(describeReference(reference))) as S[] | undefined;
    if (!namesakes) return undefined;
    if (namesakes.length < 2) return namesakes[0];
    const definitions = definitionsOf(namesakes);
    return namesakes[definitions.indexOf(definitionFor(from, definitions) as KubeObject)];
  }

  return (finding, from) =>
    finding.related?.map((related) => {
      const subject = placeOf && subjectOf(related, from);
      if (!subject) return related;
      const at = { ...finding, pointer: related.pointer ?? '/metadata/name', textLine: undefined };
      const { file, line, column, endLine, endColumn, renderedFrom, template, removed } = placeOf(subject, at);
      const source = renderedFrom ?? template;
      // Lines of rendered text are not those of its template.
      const place = source === undefined ? { file, line, column, endLine, endColumn } : { file: source };
      return { ...related, ...place, ...(removed && { removed }) };
    });
}

const byReferenceOf = perObject((subjects: readonly { readonly object: KubeObject }[]) =>
  groupBy(subjects, ({ object }) => [describeReference(referenceTo(object))]),
);

const definitionsOf = perObject((namesakes: readonly { readonly object: KubeObject }[]) =>
  namesakes.map(({ object }) => object),
);
