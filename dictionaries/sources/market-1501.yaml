# Market-1501 attributes (Lin et al. 2019). Codes count from 1; for yes-or-no labels, 1 is no.

sources:
  market-1501:
    fields: [gender, hair, up, down, clothes, hat, backpack, bag, handbag, age, upblack, upwhite, upred, uppurple,
             upyellow, upgray, upblue, upgreen, downblack, downwhite, downpink, downpurple, downyellow, downgray,
             downblue, downgreen, downbrown]
    silent: [1]  # no listed colour mostly means multicoloured, so a "no" rules nothing out
    links:
      - {on: person, match: '^0*([1-9]\d*)$', key: 'market-1501/\1'}
    labels:
      gender: {1: {gender: male}, 2: {gender: female}}
      age:
        1: {age: under_20}
        2: {age: under_20|15_35}  # "teenager" is most of a university campus
        3: {age: 15_35|25_45|35_55}
        4: {age: 35_55|over_50}
      hair: {1: {hair_length: short in bald|short|medium}, 2: {hair_length: long in medium|long}}
      up: {1: {torso_type: long_sleeve}, 2: {torso_type: short_sleeve in short_sleeve|no_sleeve}}
      down+clothes:
        1+1: {leg_type: dress|skirt}
        2+1: {leg_type: dress|skirt}
        1+2: {leg_type: long_pants}
        2+2: {leg_type: shorts}
      hat: {1: {hat: no}, 2: {hat: yes}}
      backpack: {1: {backpack: no}, 2: {backpack: yes, luggage: yes, bag_kind: backpack}}
      bag: {2: {luggage: yes, bag_kind: handbag|shoulder_bag|briefcase|shopping_bag}}
      handbag: {2: {luggage: yes, bag_kind: handbag in handbag|briefcase|shopping_bag}}
      backpack+bag+handbag: {1+1+1: {luggage: no}}
      upblack: {2: {torso_color: black}}
      upblue: {2: {torso_color: blue}}
      upgray: {2: {torso_color: grey}}
      upgreen: {2: {torso_color: green}}
      uppurple: {2: {torso_color: purple}}
      upred: {2: {torso_color: red in pink|red}}  # there is no pink label, and a third of these tops are pink
      upwhite: {2: {torso_color: white}}
      upyellow: {2: {torso_color: yellow}}
      downblack: {2: {leg_color: black}}
      downblue: {2: {leg_color: blue}}
      downbrown: {2: {leg_color: brown}}
      downgray: {2: {leg_color: grey}}
      downgreen: {2: {leg_color: green}}
      downpink: {2: {leg_color: pink}}
      downpurple: {2: {leg_color: purple}}
      downwhite: {2: {leg_color: white}}
      downyellow: {2: {leg_color: yellow}}
