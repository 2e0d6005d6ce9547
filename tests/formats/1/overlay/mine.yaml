# A synonym, a garment and a whole attribute, laid over the built-in dictionaries.

synonyms:
  colour:
    pink: [cerise]

things:
  jacket:
    words: [anorak, cagoule]

attributes:
  scarf_color: {of: scarf, values: colour}
