// captures: A phrase that is compared or ordered, linked to the latest phrase with the same
//   head.
// example: One study found no effect. Another study did.
// source: bridgegraph, chosen on GUMBridge
// relation: comparison
// preposition: none
// parameter: window = 8
@anaphor
  @common @single
  // It says "other", or has a comparing word and no standard of its own
  AND (any(word IN a.modifiers WHERE word IN
    ['en:other', 'en:another'])
    OR (NOT a.has_pp AND NOT a.has_clause AND (a.comparative OR a.superlative
      OR any(word IN a.modifiers WHERE word IN
        ['en:different', 'en:similar', 'en:such', 'en:additional', 'en:further', 'en:next',
          'en:following', 'en:previous', 'en:last']))))
  // It refers: it is no predicate or apposition
  AND NOT a.role IN ['predicate', 'apposition']
WITH a
@antecedent
  @in_window
  @same_head
  // The antecedent is not itself the rest of something
  AND NOT 'en:other' IN c.modifiers
@nearest
