# A crosswalk of one's own: the codes beside the captions in the PRW-TBPS file captions_test.json.
# A dot reaches into a nested object. {} says that a code is known and gives no value.

sources:
  prw:
    labels:
      attributes.gender:
        0: {gender: male}
        1: {gender: female}
        2: {}
      attributes.hair_color:
        0: {hair_color: dark}
        1: {hair_color: brown}
        2: {hair_color: blonde}
        3: {hair_color: red}
        4: {hair_color: grey}
        5: {hair_color: grey}
        6: {hair_color: other}
        7: {hair_color: other}
        8: {hair_color: other}
        9: {hair_color: other}
        10: {}
      attributes.hair_length:
        0: {hair_length: bald}
        1: {hair_length: short}
        2: {hair_length: medium}
        3: {hair_length: long}
        4: {}
      attributes.top_color:
        0: {torso_color: black}
        1: {torso_color: white}
        2: {torso_color: grey}
        3: {torso_color: red}
        4: {torso_color: blue}
        5: {torso_color: green}
        6: {torso_color: yellow}
        7: {torso_color: orange}
        8: {torso_color: purple}
        9: {torso_color: pink}
        10: {torso_color: brown}
        11: {torso_color: brown}
        12: {}
        13: {}
      attributes.top_style:
        0: {upper_kind: t_shirt|polo}
        1: {upper_kind: shirt|blouse}
        2: {upper_kind: sweater|hoodie}
        3: {upper_kind: tank_top}
        4: {upper_kind: jacket|coat}
        5: {upper_kind: dress}
        6: {}
      attributes.pants_color:
        0: {leg_color: black}
        1: {leg_color: white}
        2: {leg_color: grey}
        3: {leg_color: blue}
        4: {leg_color: brown}
        5: {leg_color: brown}
        6: {leg_color: red}
        7: {leg_color: green}
        8: {}
        9: {}
      attributes.pants_style:
        0: {leg_type: long_pants}
        1: {leg_type: long_pants}
        2: {leg_type: shorts}
        3: {leg_type: long_pants}
        4: {leg_type: dress|skirt}
        5: {leg_type: long_pants}
        6: {}
      attributes.shoes_color:
        0: {footwear_color: black}
        1: {footwear_color: white}
        2: {footwear_color: brown}
        3: {footwear_color: grey}
        4: {footwear_color: blue}
        5: {footwear_color: red}
        6: {}
        7: {}
      attributes.shoes_style:
        0: {footwear_kind: sneakers}
        1: {footwear_kind: dress_shoes}
        2: {footwear_kind: boots}
        3: {footwear_kind: sandals}
        4: {footwear_kind: flats}
        5: {footwear_kind: heels}
        6: {}
