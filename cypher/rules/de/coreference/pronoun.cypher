// captures: Er, sie or es, joined to the most salient phrase of its gender and number.
// example: Der Bäcker kaufte eine Mühle. Er war zufrieden.
// source: bridgegraph, after the English rules
// relation: coreference
// priority: 9
// confidence: 0.6
// parameter: sentences = 2
@anaphor
  // It is a personal or possessive pronoun that refers
  AND a.lemma IN ['de:er', 'de:sie', 'de:es'] AND NOT a.expletive AND NOT a.coordinated
WITH a
@near_the_pronoun
  // The antecedent is a noun, a name or such a pronoun
  AND (c.form IN ['common', 'name'] OR c.lemma = a.lemma) AND NOT c.expletive AND c.role <> 'modifier'
  // The two agree. A possessive's own number is that of the thing possessed
  AND ((a.lemma = 'de:sie' AND c.number = 'plural' AND (a.number = 'plural' OR a.role = 'possessor'))
    OR (c.number <> 'plural' AND (a.number <> 'plural' OR a.role = 'possessor')
      AND ((c.gender <> '' AND (a.gender CONTAINS c.gender OR c.gender CONTAINS a.gender))
        OR (c.gender = '' AND c.entity = 'PERSON' AND a.lemma <> 'de:es'))))
@most_salient
