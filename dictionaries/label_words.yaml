# How the names of labels speak, and what a description would say. `dictionary init --for` puts a label's name into these
# words, and proposes what the extractor reads there.

label_words:
  top: [upper body, upperbody, upper, up, ub, tops, torso, upper clothes, upper clothing]
  bottoms: [lower body, lowerbody, lower, low, down, lb, bottom, legs, leg]
  shoes: [footwear, foot, feet, shoe]
  "": [personal, accessory, accessories, carrying, attach, attachment, has, is, wears, wearing, color, colour, type, kind,
       style, length, pattern, attr, attribute, label, gender, sex, age, body, hs, class, group, clothes, clothing, wear]
  female: [f]
  male: [m]
  "yes": ["1", "true", "yes", y, x]
  "no": ["0", "false", "no", n]
