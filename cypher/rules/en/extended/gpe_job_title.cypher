// extends: gpe_job_title
// source: Hou, Markert and Strube (2014), rule 3, narrowed on GUMBridge
  @definite_or_bare_plural @new_head @unanchored @refers @no_name
