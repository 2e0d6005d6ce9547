# Value encodings. A code is never renumbered: new values take the next free one.
# `of` names the region or thing whose modifiers give the attribute (see `covers` under things).

value_sets:
  colour:
    codes: {black: 0, blue: 1, brown: 2, green: 3, grey: 4, orange: 5, pink: 6, purple: 7, red: 8,
            white: 9, yellow: 10, skin: 11}
    sets:
      dark: black|blue|brown|green|grey|purple
      light: blue|brown|green|grey|pink|white|yellow
  pattern:
    codes: {plain: 0, check: 1, diagonal_stripe: 2, vertical_stripe: 3, horizontal_stripe: 4,
            spots: 5, picture: 6}
    sets:
      stripe: diagonal_stripe|vertical_stripe|horizontal_stripe
  yes_no:
    codes: {yes: 0, no: 1}

attributes:
  # AVSS 2018 Challenge II, Task 2, with its numbers unchanged.
  age:
    avss: Age
    of: person
    codes: {under_20: 0, 15_35: 1, 25_45: 2, 35_55: 3, over_50: 4}
  gender:
    avss: Gender
    of: person
    codes: {male: 0, female: 1}
  height:
    avss: Height
    of: person
    codes: {very_short: 0, short: 1, average: 2, tall: 3, very_tall: 4}
  build:
    avss: Build
    of: person
    codes: {very_slim: 0, slim: 1, average: 2, large: 3, very_large: 4}
  skin:
    avss: Skin
    of: skin
    codes: {light: 0, medium: 1, dark: 2}
  hair_color:
    avss: Hair
    of: hair
    codes: {blonde: 0, brown: 1, dark: 2, red: 3, grey: 4, other: 5}
  torso_color: {avss: Torso-Color, of: torso, values: colour}
  torso_color2: {avss: Torso-SecondColor, second_of: torso_color}
  torso_type:
    avss: Torso-Type
    of: torso
    prefer: lowest_code  # with layers, the longest sleeves count
    codes: {long_sleeve: 0, short_sleeve: 1, no_sleeve: 2}
  torso_pattern: {avss: Torso-Pattern, of: torso, values: pattern}
  leg_color: {avss: Leg-Color, of: legs, values: colour}
  leg_color2: {avss: Leg-SecondColor, second_of: leg_color}
  leg_type:
    avss: Leg-Type
    of: legs
    codes: {long_pants: 0, dress: 1, skirt: 2, long_shorts: 3, short_shorts: 4}
    sets:
      shorts: long_shorts|short_shorts
  leg_pattern: {avss: Leg-Pattern, of: legs, values: pattern}
  footwear_color: {avss: Shoe-Color, of: feet, values: colour}
  luggage: {avss: Luggage, values: yes_no}

  # Extensions.
  hair_length:
    of: hair
    codes: {bald: 0, short: 1, medium: 2, long: 3}
  hat: {values: yes_no}
  glasses: {values: yes_no}
  backpack: {values: yes_no}
