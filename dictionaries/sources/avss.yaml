# AVSS 2018 Challenge II. -1 is unknown.

sources:
  avss:
    fields: [gender, pose, tortyp, torcol, torcol2, torcol3, tortex, legtyp, legcol, legcol2, legcol3, legtex, luggage]
    silent: [-1]
    ignore: [query_id, filename, dir, subject, frames]
    # Task 2's codes are the scheme's own. Task 1 numbers its gender, luggage and colours the same way.
    same_codes:
      Age: age
      Gender: gender
      Height: height
      Build: build
      Skin: skin
      Hair: hair_color
      Torso-Color: torso_color
      Torso-SecondColor: torso_color2
      Torso-Type: torso_type
      Torso-Pattern: torso_pattern
      Leg-Color: leg_color
      Leg-SecondColor: leg_color2
      Leg-Type: leg_type
      Leg-Pattern: leg_pattern
      Shoe-Color: footwear_color
      Luggage: luggage
      torcol: torso_color
      torcol2: torso_color2
      legcol: leg_color  # the comment in GT.xml swaps blue and brown; the data does not
      legcol2: leg_color2
    # Task 1's own codes. Third colours and the texture "irregular" (0) have no code in the scheme.
    labels:
      tortyp:
        0: {torso_type: long_sleeve}
        1: {torso_type: short_sleeve|no_sleeve}
      legtyp:
        0: {leg_type: long_pants|dress|skirt}
        1: {leg_type: skirt|shorts}
      tortex:
        1: {torso_pattern: check}
        2: {torso_pattern: check}
        3: {torso_pattern: plain}
        4: {torso_pattern: spots}
        5: {torso_pattern: diagonal_stripe}
        6: {torso_pattern: horizontal_stripe}
        7: {torso_pattern: vertical_stripe}
      legtex:
        1: {leg_pattern: check}
        2: {leg_pattern: check}
        3: {leg_pattern: plain}
        4: {leg_pattern: spots}
        5: {leg_pattern: diagonal_stripe}
        6: {leg_pattern: horizontal_stripe}
        7: {leg_pattern: vertical_stripe}
