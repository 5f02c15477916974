// extends: relative
// source: Hou, Markert and Strube (2014), rule 2, narrowed on GUMBridge
  @common @definite
