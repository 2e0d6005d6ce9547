# UPAR (Specker et al. 2023): Market-1501, PETA and PA-100K images under 40 labels, each 0 or 1.

sources:
  upar:
    fields: [Age-Young, Age-Adult, Age-Old, Gender-Female, Hair-Length-Short, Hair-Length-Long, Hair-Length-Bald,
             UpperBody-Length-Short, UpperBody-Color-Black, UpperBody-Color-Blue, UpperBody-Color-Brown,
             UpperBody-Color-Green, UpperBody-Color-Grey, UpperBody-Color-Orange, UpperBody-Color-Pink,
             UpperBody-Color-Purple, UpperBody-Color-Red, UpperBody-Color-White, UpperBody-Color-Yellow,
             UpperBody-Color-Other, LowerBody-Length-Short, LowerBody-Color-Black, LowerBody-Color-Blue,
             LowerBody-Color-Brown, LowerBody-Color-Green, LowerBody-Color-Grey, LowerBody-Color-Orange,
             LowerBody-Color-Pink, LowerBody-Color-Purple, LowerBody-Color-Red, LowerBody-Color-White,
             LowerBody-Color-Yellow, LowerBody-Color-Other, LowerBody-Type-Trousers&Shorts,
             LowerBody-Type-Skirt&Dress, Accessory-Backpack, Accessory-Bag, Accessory-Glasses-Normal,
             Accessory-Glasses-Sun, Accessory-Hat]
    silent: [0, -1]
    links:
      - {match: '(?:^|/)Market1501/\w+/0*([1-9]\d*)_c\ds\d_', key: 'market-1501/\1', names_person: true}
      - {match: '(?:^|/)PETA/images/0*(\d+)\.png$', key: 'peta-image/\1'}
      - {match: '(?:^|/)PA100k/.*/(\d{6})\.jpg$', key: 'pa-100k-image/\1'}
    labels:
      Gender-Female: {0: {gender: male}, 1: {gender: female}}
      UpperBody-Length-Short: {0: {torso_type: long_sleeve}, 1: {torso_type: short_sleeve in short_sleeve|no_sleeve}}
      LowerBody-Type-Trousers&Shorts+LowerBody-Length-Short:
        1+0: {leg_type: long_pants}
        1+1: {leg_type: shorts}
      LowerBody-Type-Skirt&Dress+LowerBody-Length-Short:
        1+0: {leg_type: dress|skirt}
        1+1: {leg_type: dress|skirt}
      Accessory-Hat: {0: {hat: no}, 1: {hat: yes}}
      Accessory-Backpack: {0: {backpack: no}, 1: {backpack: yes, luggage: yes, bag_kind: backpack}}
      Accessory-Backpack+Accessory-Bag: {0+0: {luggage: no}}
      Accessory-Glasses-Normal+Accessory-Glasses-Sun: {0+0: {glasses: no}}
      Age-Adult: {1: {}}  # overlaps all five bands
      Age-Young: {1: {age: under_20}}
      Age-Old: {1: {age: over_50}}
      Accessory-Bag: {1: {luggage: yes, bag_kind: handbag|shoulder_bag|briefcase|suitcase|shopping_bag}}
      Accessory-Glasses-Normal: {1: {glasses: yes, glasses_kind: clear}}
      Accessory-Glasses-Sun: {1: {glasses: yes, glasses_kind: sun}}
      Hair-Length-Bald: {1: {hair_length: bald}}
      Hair-Length-Short: {1: {hair_length: short in short|medium}}
      Hair-Length-Long: {1: {hair_length: long in medium|long}}
      UpperBody-Color-Black: {1: {torso_color: black}}
      UpperBody-Color-Blue: {1: {torso_color: blue}}
      UpperBody-Color-Brown: {1: {torso_color: brown}}
      UpperBody-Color-Green: {1: {torso_color: green}}
      UpperBody-Color-Grey: {1: {torso_color: grey}}
      UpperBody-Color-Orange: {1: {torso_color: orange}}
      UpperBody-Color-Pink: {1: {torso_color: pink}}
      UpperBody-Color-Purple: {1: {torso_color: purple}}
      UpperBody-Color-Red: {1: {torso_color: red}}
      UpperBody-Color-White: {1: {torso_color: white}}
      UpperBody-Color-Yellow: {1: {torso_color: yellow}}
      LowerBody-Color-Black: {1: {leg_color: black}}
      LowerBody-Color-Blue: {1: {leg_color: blue}}
      LowerBody-Color-Brown: {1: {leg_color: brown}}
      LowerBody-Color-Green: {1: {leg_color: green}}
      LowerBody-Color-Grey: {1: {leg_color: grey}}
      LowerBody-Color-Orange: {1: {leg_color: orange}}
      LowerBody-Color-Pink: {1: {leg_color: pink}}
      LowerBody-Color-Purple: {1: {leg_color: purple}}
      LowerBody-Color-Red: {1: {leg_color: red}}
      LowerBody-Color-White: {1: {leg_color: white}}
      LowerBody-Color-Yellow: {1: {leg_color: yellow}}
