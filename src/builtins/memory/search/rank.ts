import type { Entry } from "../entries.js";
import { type Term, termsOf } from "./terms.js";

/** What a common word counts for, where any other counts 1. */
const COMMON_WEIGHT = 0.3;
/** A word in more notes than this starts to count for less. */
const RARE = 5;
/** The shared weight that a note needs grows with the two lengths, as in a cosine, between these bounds. */
const NEEDED = { share: 0.2, least: 1, most: 3 };
/** A note that holds this share of the query needs no more. */
const MOST_OF_QUERY = 0.6;
/** Of a longer query, the start and the end are searched: what lies between is usually pasted. */
const LONGEST_QUERY = 4000;

export interface Match {
  readonly entry: Entry;
  readonly score: number;
  /** It shares enough to be offered unasked. Any other match is only fit for a search that someone made. */
  readonly isRelevant: boolean;
}

interface Index {
  /** For each term, the positions of the entries that hold it. */
  readonly holders: Map<string, number[]>;
  readonly weights: readonly number[];
}

const indexes = new WeakMap<readonly Entry[], Index>();

/** The entries that match, best first and, between equals, newest first. Each list is indexed once. */
export function rank(query: string, lists: readonly (readonly Entry[])[]): Match[] {
  const half = LONGEST_QUERY / 2;
  const searched = query.length > LONGEST_QUERY ? `${query.slice(0, half)} ${query.slice(-half)}` : query;
  const terms = [...new Map(termsOf(searched).map((term) => [term.key, term])).values()];
  if (terms.length === 0) return [];
  const rarity = rarityIn(lists, terms);
  const queryWeight = weigh(terms, terms);

  const matches = lists.flatMap((entries) => {
    const index = indexOf(entries);
    return [...sharedTerms(index, terms)].flatMap(([position, shared]): Match[] => {
      const isTelling = shared.some((term) => !term.isCommon);
      const isWholeQuery = shared.length === terms.length;
      if (!isTelling && !isWholeQuery) return [];
      const evidence = weigh(shared, terms, rarity);
      const entryWeight = index.weights[position] ?? 1;
      const needed = Math.min(Math.max(NEEDED.share * Math.sqrt(queryWeight * entryWeight), NEEDED.least), NEEDED.most);
      const isRelevant = isTelling
        ? evidence >= needed || weigh(shared, terms) >= MOST_OF_QUERY * queryWeight
        : shared.length > 1;
      return [{ entry: entries[position] as Entry, score: evidence / (entryWeight + 10) ** 0.25, isRelevant }];
    });
  });
  return matches.reverse().sort((first, second) => second.score - first.score);
}

function indexOf(entries: readonly Entry[]): Index {
  const known = indexes.get(entries);
  if (known) return known;
  const holders = new Map<string, number[]>();
  const weights = entries.map(({ text }, position) => {
    let weight = 0;
    for (const term of termsOf(text)) {
      const positions = holders.get(term.key);
      if (positions?.at(-1) === position) continue;
      if (positions) positions.push(position);
      else holders.set(term.key, [position]);
      weight += weightOf(term, term.overlaps);
    }
    return weight;
  });
  indexes.set(entries, { holders, weights });
  return { holders, weights };
}

function sharedTerms({ holders }: Index, terms: readonly Term[]): Map<number, Term[]> {
  const shared = new Map<number, Term[]>();
  for (const term of terms) {
    for (const position of holders.get(term.key) ?? []) {
      if (!shared.get(position)?.push(term)) shared.set(position, [term]);
    }
  }
  return shared;
}

/** 1 for a term that few notes hold, falling towards 0 for one that thousands do. */
function rarityIn(lists: readonly (readonly Entry[])[], terms: readonly Term[]): Map<Term, number> {
  const total = lists.reduce((sum, entries) => sum + entries.length, 10 * RARE);
  return new Map(
    terms.map((term) => {
      const count = lists.reduce((sum, entries) => sum + (indexOf(entries).holders.get(term.key)?.length ?? 0), 0);
      return [term, Math.log(total / Math.max(count, RARE)) / Math.log(total / RARE)];
    }),
  );
}

/** The weight of some of a query's terms. Two that overlap do not count as two words. */
function weigh(some: readonly Term[], all: readonly Term[], rarity?: Map<Term, number>): number {
  return some.reduce((sum, term, at) => {
    const continues = term.overlaps && at > 0 && all[all.indexOf(term) - 1] === some[at - 1];
    return sum + weightOf(term, continues) * (rarity?.get(term) ?? 1);
  }, 0);
}

function weightOf(term: Term, continues: boolean | undefined): number {
  return (term.isCommon ? COMMON_WEIGHT : 1) * (continues ? 0.5 : 1);
}
