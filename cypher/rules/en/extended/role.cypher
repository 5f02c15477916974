// extends: role
// captures: A professional role, linked to the most salient organisation. Only for a subject,
//   as other roles are mostly spoken of in general.
// source: Hou, Markert and Strube (2014), rule 4, narrowed on GUMBridge and model-labelled text
// parameter: window = 1
  @common @new_head @unanchored @no_name
  @subject
