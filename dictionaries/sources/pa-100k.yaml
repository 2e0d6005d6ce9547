# PA-100K (Liu et al. 2017). Every label is 0 or 1.

sources:
  pa-100k:
    fields: [Female, AgeOver60, Age18-60, AgeLess18, Front, Side, Back, Hat, Glasses, HandBag, ShoulderBag, Backpack,
             HoldObjectsInFront, ShortSleeve, LongSleeve, UpperStride, UpperLogo, UpperPlaid, UpperSplice,
             LowerStripe, LowerPattern, LongCoat, Trousers, Shorts, Skirt&Dress, boots]
    silent: [0]
    links:
      - {on: record, match: '^(\d{6})\.jpg$', key: 'pa-100k-image/\1'}
    labels:
      Female: {0: {gender: male}, 1: {gender: female}}
      AgeLess18: {1: {age: under_20}}
      Age18-60: {1: {}}  # overlaps all five bands
      AgeOver60: {1: {age: over_50}}
      Hat: {0: {hat: no}, 1: {hat: yes}}
      Glasses: {0: {glasses: no}, 1: {glasses: yes, glasses_kind: clear in clear|sun}}
      Backpack: {0: {backpack: no}, 1: {backpack: yes, luggage: yes, bag_kind: backpack}}
      HandBag+ShoulderBag+Backpack+HoldObjectsInFront: {0+0+0+0: {luggage: no}}
      HandBag: {1: {luggage: yes, bag_kind: handbag in handbag|briefcase|shopping_bag}}
      ShoulderBag: {1: {luggage: yes, bag_kind: shoulder_bag}}
      ShortSleeve: {1: {torso_type: short_sleeve in short_sleeve|no_sleeve}}
      LongSleeve: {1: {torso_type: long_sleeve}}
      UpperStride: {1: {torso_pattern: stripe}}
      UpperLogo: {1: {torso_pattern: picture}}
      UpperPlaid: {1: {torso_pattern: check}}
      LowerStripe: {1: {leg_pattern: stripe}}
      Trousers: {1: {leg_type: long_pants}}
      Shorts: {1: {leg_type: shorts}}
      Skirt&Dress: {1: {leg_type: dress|skirt}}
      LongCoat: {1: {upper_kind: coat}}
      boots: {1: {footwear_kind: boots}}
