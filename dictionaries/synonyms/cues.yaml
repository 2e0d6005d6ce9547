# The words that give a sentence its shape. docs/grammar.md says what each class does.

patterns:
  limb: (hand|hands|arm|arms|forearm)
  non_person: (dog|dogs|puppy|cats|kitten|horse|horses|cow|cows|sheep|goat|bird|birds|duck|pigeon|rabbit|fox|zebras|
    giraffe|elephant|animals|car|cars|van|bus|truck|taxi|train|tram|vehicle|suv|sedan|boat|plane|airplane|bicycle|
    bicycles|bike|bikes|scooter|motorcycle|stroller|cart|bottle|bottles|cup|mug|jar|vase|bowl|plate|pen|box|table|chair|bench|
    sofa|couch|bed|lamp|desk|house|building|tree|trees|sign|wine glasses|drinking glasses|shot glasses|kitchen|room)

cues:
  indefinite: [a, an, another, some, any, any other, two,
               three, several, multiple, a couple of]
  definite: [the, this, these, those]
  their: [their, its, whose, (his|her) (or|) (his|her)]
  it: [it]
  they: [they, he (or|) she, she (or|) he, s he, he / she, she / he, s / he]
  wearing: [wearing, dressed, sporting, donning, wear, having on]
  wears: [wears, wore, (has|have|had) on, dons, dresses in]
  in: [in, all, (dressed|dress|clad|clothed) (up|) in]
  with: [covered (in|with), with, having, featuring, including, bearing, along with, paired with, w, w /]
  has: [has, have, had, got, features, contains, includes, consists of]
  carrying: [holding up, carrying, holding, carry, hold, clutching, toting, grasping, gripping, dragging, pulling,
             pushing, catching, taking, lifting, folding, waving, hugging, picking up, buying, wheeling]
  carries: [holds up, carries, totes, holds, carried, held, clutches, takes, drags, pulls, pushes, grips, grasps]
  is: [is, are, was, were, be, being, am, re, (appears|appear|appeared|seems|seem|seemed|looks|look) to be,
       appears, appear, seems, seem, looks, look, (looks|look|looked|dressed) like, looked, dyed, cut, kept, worn]
  apostrophe_s: [s]
  action: [walking, walks, walk, walked, standing, stands, stand, stood, sitting, sits, running, runs, riding,
           rides, talking, talks, going, goes, moving, crossing, crosses, looking, facing, faces, waiting,
           waits, leaning, leans, stepping, steps, turning, turns, turned, using, uses, reading, playing,
           heading, strolling, jogging, smiling, eating, drinking, putting, puts, put, striding, seen, shows,
           stopped, stops, (pushed|rolled) (up|) to $his (elbow|elbows)]
  negation: [no, not, without, isn t, isnt, aren t, wasn t, doesn t, doesnt, don t, didn t, hasn t, never, no longer, w / o,
             can t, couldn t, won t, cannot,
             neither, nor, none, lacks, instead of, rather than, (took|taken|takes|taking) off, removed]
  scenery: [my, by, past, near, beside, besides, next to, behind, in front of, ahead of, toward, towards, at,
            between, among, alongside, against, passing, passes, opposite, following, follows, followed by,
            close to, away from, watching, watches, (talking|talks|speaking|speaks|chatting) (to|with),
            full of, (rack|racks|display|pile) of, selling, sells, (holding|holds) hands with,
            (left|right) of, (can t|cannot|couldn t) (see|tell) (if|whether|)]
  preposition: [on, of, to, from, into, onto, across, around, down, up, along, through, for, off, out,
                outside, below, above, beyond, until, upon, about, worn by]
  under: [under, underneath, beneath, inside, (covered|hidden) by, tucked into]
  over: [over, on top of, over top of, atop, covering, covers, cover, on top, over top]
  who: [who]
  relative: [which, that]
  and: [and, as well as]
  or: [or, or maybe, or possibly]
  break: [plus, but, while, whereas, although, though, as, when, because, so, then, except, except for,
          only, apart from, yet]
  # After a garment: it is carried, not worn.
  carried: [(in|on|over|across|under) (his|her|their|the|one|an|a|) $side $limb,
            (tied|knotted|wrapped|) (around|round|about) $his (waist|hips), (tied|knotted) (at|on|to) $his (waist|hips),
            (slung|thrown|tossed|hanging|hung|draped) (over|on|from|across) $his $side (shoulder|arm),
            (over|on) (his|her|their|one) $side shoulder, in (his|her) (lap|bag)]
  # After a detail or a colour: it is on the garment last named.
  place: [(on|across|down|at|along|in) $his (upper|) $side (front|side|sides|middle|center|centre),
          (on|across|down|all over|in) it, on them, all over]
  # After a detail: it is on the torso.
  chest: [(on|across|at|in) $his $side (chest|breast)]
  respectively: [respectively]
  likewise: [(so|as) (is|are|was|were)]
  # Before a colour these only shade it: "light blue" and "khaki green" are one colour each.
  shade: [dark, darker, light, lighter, pale, pastel, deep, navy, khaki, olive, lime, mint, cream, creamy,
          charcoal, mustard, burgundy, maroon, rose, salmon, coral, peach, aqua, teal, turquoise, lemon, slate,
          emerald, cobalt, cherry, ruby, chocolate, chestnut, camel, rust, golden, silver, ash, indigo, plum,
          lavender, crimson, ivory, silvery, sandy, platinum, beige,
          reddish, bluish, blueish, greenish, greyish, grayish, brownish, pinkish, purplish, yellowish,
          orangish, whitish, blackish, (dark|light) and (dark|light), medium]
  # These stand where a colour stands, and name none for clothes.
  colour_like: [colorful, colourful, multicolored, multicoloured, multi (colored|coloured|color|colour),
                multicolor, rainbow, camouflage, camo, blond, blonde, auburn, ginger]
  # Skipped wherever they stand.
  filler: [also, very, really, quite, rather, fairly, slightly, somewhat, relatively, pretty, currently, maybe,
           possibly, probably, perhaps, mostly, mainly, entirely, completely, still, both, either, not only,
           a (little|) bit, (kind|sort|type|pair|pairs|set|piece) of, pair, made of, material, fabric, just, itself, colored, coloured, color, colour, colors, colours, in (color|colour),
           what (appears|seems|looks) (to be|like), likely, apparently, definitely, clearly, too, almost,
           (shade|shades) of, toned, tone, tones, style, styled, type, like, predominantly, predominately,
           from head to toe, head to toe, may, might, could, can, does, do, ed, ish, as well, in length, (appear|appears|seem|seems) to, now, actually, otherwise]
  # Adjectives that give no value. Listing one keeps "black, shiny, pointed shoes" in one piece.
  modifier: [wedding, designer, safety, cowboy, dressy, decorative, sparkly, maxi, pencil, bushy, huge, neutral,
             clear, leopard, zebra, geometric, down filled, (slide|slip) on, bright, brightly, neon, fluorescent, faded, washed, shiny, muted, vibrant, matching, loose, tight,
             baggy, fitted, fitting, (loose|tight|form|close) (fitting|fit), oversized, casual, formal, open,
             closed, unbuttoned, buttoned, zipped, unzipped, (zip|lace|stand|turned) up, cut off, off $his shoulder, boyfriend, zippered, collared, hooded, cuffed,
             rolled, rolled up, pleated, ruffled, flared, flowing, flowy, puffy, fluffy, padded, quilted,
             wrinkled, ripped, torn, sheer, lace, lacy, leather, denim, cotton, wool, woolen, knit, knitted,
             silk, satin, suede, canvas, fur, furry, mesh, plastic, metal, straw, rubber, corduroy, velvet,
             cargo, athletic, sports, sport, tennis, business, winter, summer, baseball, work, school, high,
             low, flat, wide, narrow, round, square, boxy, straight, curly, wavy, spiky, messy, shaggy, neat,
             nice, new, simple, fancy, (light|lighter) weight, lightweight, ankle, (ankle|floor|thigh) length,
             (v|crew|scoop|round|high) (neck|necked), a line, strappy, heeled, high (heel|heeled),
             open (toe|toed), (black|white|dark|brown|red|gold|silver|wire) (rimmed|framed|soled),
             (year|years) old, old (fashioned|school), (men|women) s, one piece, two piece, tie (dye|dyed),
             asian, caucasian, african, american, hispanic, latino, latina, chinese, japanese,
             korean, indian, european, oriental, arab, middle eastern]
  # Nouns that are no part of a description, so that their colours go nowhere else.
  object: [wallet, envelope, document, container, binder, trophy, plants, rail, step, rifle, clipboard, gate, hanger,
           direction, ice cream, bottle cap, phone, cellphone, cell phone, smartphone, mobile, umbrella, book, books, notebook, paper, papers,
           folder, newspaper, magazine, bottle, cup, drink, box, package, object, objects, item, items,
           something, thing, card, tag, badge, camera, laptop, tablet, computer, cane, stick, ball, toy, towel,
           blanket, food, balloon, balloons, guitar, skateboard, stroller, cart, bicycle, bicycles, bike, bikes,
           scooter, motorcycle, car, cars, van, bus, truck, taxi, train, vehicle, road, street, sidewalk,
           pavement, path, floor, ground, grass, wall, door, doorway, window, building, store, shop, mall, room,
           stairs, escalator, railing, fence, bench, chair, table, tree, trees, bush, bushes, sign, pole, sky,
           background, crosswalk, carpet, poster, lights, (traffic|street) light, glass, hand, hands, arm, arms,
           leg, legs, foot, feet, face, neck, shoulder, shoulders, waist, wrist, chest, back, side,
           (upper|lower) (body|half), (the|this) (picture|image|photo), photo, the top of, (the|on|at) bottom, there,
           (dim|low|natural|good|poor|day) light, (wine|drinking|shot) glasses, gender, sex,
           dog, (walking|standing|waiting) in (a|) line, (bunch|bouquet) of flowers, baby (stroller|carriage),
           short (time|distance|while), long (time|way), $non_person]
  # Objects that a text may be about. If one is its subject and it mentions nobody, it gives no values.
  non_person: [$non_person, cat, monkey, animal]

# Real words that are slips in a description, and slips too far off to be guessed.
# Other misspellings need no entry: docs/grammar.md says how they are found.
spellings:
  multi: [milt]
  shorts: [shots]
  glasses: [glassed]
  dark: [hark]
  black: [blk, clack]
  brown: [brn, brow]
  red: [read]
  medium: [med]
  young: [yong]
  hair: [hare]
  suit: [suite]
  capris: [caprese, capres]
  clothes: [clothe, cloths, clouths]
  backpack: [packback]
  white: [wht, whit, wite, withe, shite]
  blue: [blu, bleu, blew]
  hat: [hate]
  bag: [beg, blag]
  soles: [souls]
  heavy: [hvy]
  green: [gree, grn]
  grey: [gry, bray, gary, gery]
  silver: [sliver]
  khaki: [kaki, khak, khat, kahki, kakhi]
  wearing: [waring, swearing, wearin]
  carrying: [caring]
  carries: [caries]
  striped: [stripped]
  shirt: [shit, shrit, shirty, shire]
  blue jeans: [bluejeans]
  leggings: [leggins]
  skirt: [skit]
  shoes: [shies, shoos, hoes, shose]
  heels: [heals]
  jeans: [genes, jens, eans]
  pants: [paints, pans, pats, ants]
  sneakers: [snickers]
  jacket: [jacked]
  collared: [collard]
  pattern: [patter]
  patterned: [pattered]
  sleeve: [sleave]
  sleeves: [sleaves]
  sleeved: [sleaved]
  calf: [calve]
  crocs: [crocks]
