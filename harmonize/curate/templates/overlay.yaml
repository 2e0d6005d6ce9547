# Your dictionaries. Every .yaml file in this folder is laid over the built-in ones by --dictionaries.
# Take the # off what you need. `harmonize dictionary check` finds faults, and `diff` shows what an edit changes.

# A word for a value, or for a set such as blue|green. "(sea|ocean) blue" stands for two phrases.
# synonyms:
#   colour:
#     pink: [flamingo]

# A word for a known thing, and a new thing that behaves like a known one.
# things:
#   jacket:
#     words: [mackinaw]
#   wetsuit:
#     like: jumpsuit
#     words: [wetsuit]
#     implies: {torso_type: long_sleeve}

# A new attribute. `of` names the thing, or the region (torso, legs, feet, hair, person), that it describes.
# attributes:
#   scarf_color: {of: scarf, values: colour}

# A new value takes the next free code. Give it words under `synonyms`.
# value_sets:
#   colour:
#     codes: {teal: 12}

# Words that give no value: adjectives, nouns for the scenery, and words to skip.
# cues:
#   modifier: [crumpled]
#   object: [kiosk]

# A slip that is a real word, and so is not corrected by itself.
# spellings:
#   shirt: [shift]

# Built-in words to forget.
# remove: [sage]

format: 1
