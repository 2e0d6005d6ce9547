# MARS-Attribute (Chen et al. 2019): Market-1501's labels for each tracklet, with codes that count from 0.
# Its owners list the colours and ages, and refer to Market-1501 for the rest.

sources:
  mars:
    silent: [0]
    ignore: [tracklet]
    links:  # MARS has Market's persons under Market's numbers
      - {on: person, match: '^0*([1-9]\d*)$', key: 'market-1501/\1'}
      - {match: '(?:^|/)bbox_(?:train|test)/\d{4}/0*([1-9]\d*)C\dT\d{4}F\d{3}\.jpg$', key: 'market-1501/\1'}
    labels:
      gender: {0: {gender: male}, 1: {gender: female}}
      Age:
        0: {age: under_20}
        1: {age: under_20|15_35}
        2: {age: 15_35|25_45|35_55}
        3: {age: 35_55|over_50}
      hair: {0: {hair_length: short in bald|short|medium}, 1: {hair_length: long in medium|long}}
      Tops.l: {0: {torso_type: long_sleeve}, 1: {torso_type: short_sleeve in short_sleeve|no_sleeve}}
      Bottoms.l+Bottoms.t:
        0+0: {leg_type: dress|skirt}
        1+0: {leg_type: dress|skirt}
        0+1: {leg_type: long_pants}
        1+1: {leg_type: shorts}
      hat: {0: {hat: no}, 1: {hat: yes}}
      backpack: {0: {backpack: no}, 1: {backpack: yes, luggage: yes, bag_kind: backpack}}
      shoulder bag: {1: {luggage: yes, bag_kind: shoulder_bag in handbag|shoulder_bag|briefcase|shopping_bag}}
      handbag: {1: {luggage: yes, bag_kind: handbag in handbag|briefcase|shopping_bag}}
      backpack+shoulder bag+handbag: {0+0+0: {luggage: no}}
      Tops.c:
        0: {torso_color: black}
        1: {torso_color: purple}
        2: {torso_color: green}
        3: {torso_color: blue}
        4: {torso_color: grey}
        5: {torso_color: white}
        6: {torso_color: yellow}
        7: {torso_color: red in pink|red}
        8: {}  # several colours
      Bottoms.c:
        0: {leg_color: white}
        1: {leg_color: purple}
        2: {leg_color: black}
        3: {leg_color: green}
        4: {leg_color: grey}
        5: {leg_color: pink}
        6: {leg_color: yellow}
        7: {leg_color: blue}
        8: {leg_color: brown}
        9: {}
