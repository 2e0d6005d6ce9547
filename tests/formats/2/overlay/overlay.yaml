synonyms: {colour: {pink: [flamingo]}}
attributes:
  scarf_color: {of: scarf, values: colour}
  sleeves: {from: torso_type, codes: {long: 0, short: 1}, map: {long_sleeve: long, short_sleeve|no_sleeve: short}}
hide: [skin]
schemes: {own: [gender, sleeves]}
