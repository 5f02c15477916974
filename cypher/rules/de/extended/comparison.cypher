// captures: A phrase that is compared or ordered, linked to the latest phrase with the same head.
// example: Eine Studie fand keine Wirkung. Eine andere Studie fand eine.
// source: bridgegraph, as the English rule
// relation: comparison
// preposition: none
// parameter: window = 8
@anaphor
  @common @single @refers
  // It says "other", or has a comparing word and no standard of its own
  AND ('de:ander' IN a.modifiers
    OR (NOT a.embeds AND (a.comparative OR any(word IN a.modifiers WHERE word IN
      ['de:weiter', 'de:ähnlich', 'de:zusätzlich', 'de:nächst', 'de:folgend', 'de:übrig',
        'de:solch', 'de:zweit', 'de:dritt']))))
WITH a
@antecedent
  @in_window @same_head
  // The antecedent is not itself the rest of something
  AND NOT 'de:ander' IN c.modifiers
@nearest
