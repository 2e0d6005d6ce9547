# A synonym, a garment and a whole attribute, laid over the built-in dictionaries.

synonyms:
  colour:
    pink: [flamingo]

things:
  jacket:
    words: [mackinaw, lumberjacket]

attributes:
  scarf_color: {of: scarf, values: colour}
