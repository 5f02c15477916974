// extends: country_part
// source: Pagel and Rösiger (2018), rule 9, narrowed on DIRNDL
  @unanchored
