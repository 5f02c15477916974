// extends: role
// captures: A professional role, linked to the most salient organisation. Only for a role that
//   is picked out, not for roles in general.
// source: Hou, Markert and Strube (2014), rule 4, narrowed on GUMBridge
// parameter: window = 2
  @common @new_head @unanchored @refers @no_name
  // It is definite or a subject
  AND (a.determiner = 'definite' OR a.role = 'subject')
