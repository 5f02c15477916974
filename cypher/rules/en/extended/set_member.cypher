// extends: set_member
// source: Hou, Markert and Strube (2014), rule 6, narrowed on GUMBridge and model-labelled text
// parameter: window = 1
  // It is no date or sum
  AND NOT a.entity IN ['DATE', 'TIME', 'MONEY']
  // It is not the whole set, or none of it
  AND NOT a.lemma IN ['en:all', 'en:both', 'en:none']
  @no_pp
  // No clause restricts it
  AND NOT a.has_clause
  @antecedent_third_person
