# The words that give a sentence its shape. docs/grammar.md says what each class does.

patterns:
  limb: (hand|hands|arm|arms|forearm)
  non_person: (dog|dogs|puppy|cats|kitten|horse|horses|cow|cows|sheep|goat|bird|birds|duck|pigeon|rabbit|fox|zebras|
    giraffe|elephant|animals|car|cars|van|bus|truck|taxi|train|tram|vehicle|suv|sedan|boat|plane|airplane|bicycle|
    bicycles|bike|bikes|scooter|motorcycle|stroller|cart|bottle|bottles|cup|mug|jar|vase|bowl|plate|pen|box|table|chair|bench|
    retriever|labrador|terrier|poodle|spaniel|collie|deer|squirrel|lorry|rickshaw|moped|motorbike|hatchback|
    sofa|couch|bed|lamp|desk|house|building|tree|trees|sign|wine glasses|drinking glasses|shot glasses|kitchen|room)

cues:
  indefinite: [a, an, another, some, any, any other, several, multiple, a couple of, a single, numerous]
  definite: [the, this, these, those]
  their: [their, its, whose, (his|her) (or|) (his|her)]
  it: [it, its body, the main (color|colour)]
  they: [they, he (or|) she, she (or|) he, s he, he / she, she / he, s / he]
  wearing: [wearing, dressed, sporting, donning, wear, having on, rocking, clad, attired in, decked out in,
            bundled (up|) in, wrapped in, lsw, last seen (wearing|in), styled with, teamed with, layering,
            layered with, outfitted in, bundled into]
  wears: [wears, wore, (has|have|had) on, dons, dresses in, (has|have|had) worn, sports a, donned, (went|goes) out in,
          puts on, s got on, (has|have) got on]
  in: [in, all, (dressed|dress|clad|clothed) (up|) in]
  with: [covered (in|with), with, having, featuring, including, bearing, along with, paired with, w, w /,
         (followed|accompanied) (by|via|with), accompanied by way of, (followed|accompanied) (by|via) way of,
         together with, (matched|combined|complemented|finished off|completed|coupled|pairing|pairs) (with|by),
         consisting of, paired of, (decorated|embroidered|spliced|trimmed|lined|adorned|emblazoned) with,
         there (is|are|s), followed by means of, (joined|patched) with, edged (by|with|in), wrapped by]
  has: [has, have, had, got, features, contains, includes, consists of, comprises, bears, displays, (is|are) full of,
        (the|each|its) (back|front|side|chest) (has|shows|bears|features)]
  carrying: [holding up, carrying, holding, carry, hold, clutching, toting, grasping, gripping, dragging, pulling,
             pushing, catching, taking, lifting, folding, waving, hugging, picking up, buying, wheeling, hauling,
             lugging, cradling, retaining, concealing, stealing, stuffing]
  carries: [holds up, carries, totes, holds, carried, held, clutches, takes, drags, pulls, pushes, grips, grasps,
            hauls, grabs, lifts]
  is: [is, are, was, were, be, being, am, re, (appears|appear|appeared|seems|seem|seemed|looks|look) to be, appears,
       appear, seems, seem, looks, look, (looks|look|looked|dressed) like, looked, cut, kept, worn, described as,
       (reported|said|believed|thought|estimated) (to be|as), remains, presents as, turned to, already turned,
       (sunburned|sunned|tanned) to, perceived to be]
  apostrophe_s: [s]
  action: [walking, walks, walk, walked, standing, stands, stand, stood, sitting, sits, running, runs, riding, rides,
           talking, talks, going, goes, moving, crossing, crosses, looking, facing, faces, waiting, waits, leaning,
           leans, stepping, steps, turning, turns, turned, using, uses, reading, playing, heading, strolling, jogging,
           smiling, eating, drinking, putting, puts, put, striding, seen, shows, stopped, stops,
           (pushed|rolled) (up|) to $his (elbow|elbows), depicts, captures, showing, pictured, walks away, hurrying,
           pedalling, pedaling, sweeping, entering, leaving, exiting, climbing, pauses, strides, strolls, moves, jogs,
           gathered, pulled back, tied back, combed, swept, slicked back, folded, revealing, reveals, exposing,
           (dresses|dress) like]
  negation: [no, not, without, isn t, isnt, aren t, wasn t, doesn t, doesnt, don t, didn t, hasn t, never, no longer,
             w / o, can t, couldn t, won t, cannot, neither, nor, none, lacks, instead of, rather than,
             (took|taken|takes|taking) off, removed, "false", absent, nil, no (sign|signs|evidence|trace) of, lacking,
             minus, nothing like, not even, (lost|dropped|ditched|discarded), free of, zero, (don t|do not) see, neg,
             ": n", did not (take|bring)]
  scenery: [my, by, past, near, beside, besides, next to, behind, in front of, ahead of, toward, towards, at, among,
            alongside, against, passing, passes, opposite, following, follows, close to, away from, watching, watches,
            (talking|talks|speaking|speaks|chatting) (to|with), full of, (rack|racks|display|pile) of, selling, sells,
            (holding|holds) hands with, (left|right) of, surrounded by, amid, amidst, browsing, examining, inspecting,
            (blocked|obscured|occluded) by, unlike, despite, like (a|an), resembles, resembling,
            (rows|stack|stacks|shelf|shelves) of, flanked by, led by, (has|have) left (a|an)]
  preposition: [on, of, to, from, into, onto, across, down, up, along, through, for, off, out, outside, below, above,
                beyond, until, upon, worn by, (on|at) the top, on the top of]
  under: [under, underneath, beneath, inside, (covered|hidden) by, tucked into,
          peeking (out|) (from|) (under|beneath), (hidden|concealed) (under|beneath), tucked in]
  over: [over, on top of, over top of, atop, covering, covers, cover, on top, over top, worn over, layered over]
  who: [who]
  relative: [which, that]
  and: [and, as well as]
  or: [or, or maybe, or possibly]
  break: [plus, but, while, whereas, although, though, as, when, because, so, then, except, except for, only,
          apart from, yet, however, since, due to, aside from, other than, besides that, where, in which]
  # After a garment: it is carried, not worn.
  carried: [(in|on|over|across|under) (his|her|their|the|one|an|a|) $side $limb,
            (tied|knotted|wrapped|) (around|round|about) $his (waist|hips),
            (tied|knotted) (at|on|to) $his (waist|hips),
            (slung|thrown|tossed|hanging|hung|draped) (over|on|from|across) $his $side (shoulder|arm),
            (over|on) (his|her|their|one) $side shoulder, in (his|her) (lap|bag),
            (draped|folded|hung|hanging|hangs|slung|tucked|carried|held) (over|on|across|under|in|from) (his|her|their|the|one|a) $side $limb,
            on (the|a) (bench|chair|seat|table|floor|ground|hanger|counter), off and (carried|held),
            on the (passenger|back|front) seat, (on|over) the back of (a|the|her|his) (chair|seat)]
  # After a detail or a colour: it is on the garment last named.
  place: [(on|across|down|at|along|in) $his (upper|) $side (front|side|sides|middle|center|centre),
          (on|across|down|all over|in) it, on them, all over,
          (on|across|down|at|along) $his (outer|) $side (sleeve|sleeves|hem|thigh|thighs)]
  # After a detail: it is on the torso.
  chest: [(on|across|at|in) $his $side (chest|breast)]
  respectively: [respectively]
  likewise: [(so|as) (is|are|was|were)]
  matching: [matching, (color|colour) matched,
             (of|in|) (the|a|) (same|identical|matching) (color|colour|shade|tone|hue), same (colored|coloured),
             to match, matches, match, (this|that) (color|colour)]
  # A value that confirms its key, and what stands before the answer to a question.
  yes: [yes, "true", y]
  answer: ["(a|ans|answer|a1|a2|a3|a4|a5|assistant) :"]
  # What follows these is not known, up to the end of its clause.
  doubt: [whether, if, unless, (no|any|little) (indication|evidence|suggestion|way to tell|telling) that,
          (unable|impossible|hard|difficult|not possible|not easy) to (confirm|determine|identify|verify|know|see|make out|tell|say|judge),
          (can t|cannot|can not|couldn t|could not) (confirm|determine|identify|verify|see|make out|tell|say|judge),
          (mistaken|taken) for, (may|might) or (may|might) not]
  # What stands before these is not known.
  unsure: [unknown, unk, unclear, uncertain, unsure, undetermined, indeterminate, indistinct, unspecified, "null",
           n / a,
           (not|isn t|aren t) (clearly|fully|) (visible|discernible|known|clear|shown|seen|specified|recorded|stated|given|determinable|identifiable|applicable|sure|in view|in frame),
           (can t|cannot|can not|couldn t|could not) be (clearly|reliably|) (seen|determined|confirmed|identified|made out|described|judged|assessed|verified|estimated),
           obscured, occluded, invisible, out of (the|) (frame|view|shot|sight), outside (of|) the frame, cropped out,
           n / k, ": n / (a|k)", (not|isn t) (noted|described|available|provided)]
  # Whoever stands before one of these tells of the person after it.
  reports: [says, said, saw, reports, reported, states, stated, describes, describe, advises, adv, observed a, spotted a]
  non: [non, anything but, other than (black|white)]
  # After a thing: the person does not have it.
  elsewhere: [left (on|at|in|behind|by), (lies|lying|lay) (on|in|beside|next to|nearby), on display, for sale,
              (hangs|hanging|hung) (on|from) (a|the) (hook|rack|wall|chair|hanger|door),
              was (left|found|dropped|discarded|stolen), (has been|) set (aside|down), found (on|in|at),
              belonging to (someone|somebody) else, belongs to (someone|somebody|the|another)]
  # A sentence that opens with one of these, once the person is known, is not about them.
  scene: [background, backdrop, setting, surroundings, environment, scene, location, storefront, shop window,
          window display, billboard, advertisement, poster, weather, lighting, other people, bystanders]
  # In a text that names no person, these say that there is none.
  nobody: [no (people|person|persons|one|humans|human|pedestrians|pedestrian|owner|individuals), nobody, unattended,
           (devoid|empty) of people, without (any|) people, owner not (located|found|seen), driver not seen,
           (don t|do not|cannot|can t) see (anyone|anybody), rather than a (person|pedestrian), lost property,
           (doesn t|does not) (seem|appear) to be (anyone|anybody|a person), (isn t|is not) (anyone|anybody),
           no sign of (anyone|anybody|a person|people)]
  # Before a colour these only shade it: "light blue" and "khaki green" are one colour each.
  shade: [dark, darker, light, lighter, pale, pastel, deep, navy, khaki, olive, lime, mint, cream, creamy, charcoal,
          mustard, burgundy, maroon, rose, salmon, coral, peach, aqua, teal, turquoise, lemon, slate, emerald, cobalt,
          cherry, ruby, chocolate, chestnut, camel, rust, golden, silver, ash, indigo, plum, lavender, crimson, ivory,
          silvery, sandy, platinum, beige, reddish, bluish, blueish, greenish, greyish, grayish, brownish, pinkish,
          purplish, yellowish, orangish, whitish, blackish, (dark|light) and (dark|light), medium, sky, powder, royal,
          midnight, forest, wine, brick, blood, hot, baby, dusty, burnt, milky, heather, heathered, smoky, steel,
          sage, moss, mousy, coffee, sand, tan, jade, sapphire, lilac, violet, scarlet, amber, apricot, blush,
          oatmeal, taupe, caramel, bronze, copper, gold, pearl, snow, jet, fuchsia, magenta, cyan, dk, lt]
  # These stand where a colour stands, and name none for clothes.
  colour_like: [colorful, colourful, multicolored, multicoloured, multi (colored|coloured|color|colour),
                multicolor, rainbow, camouflage, camo, blond, blonde, auburn, ginger]
  # Skipped wherever they stand.
  filler: [also, very, really, quite, rather, fairly, slightly, somewhat, relatively, pretty, currently, maybe,
           possibly, probably, perhaps, mostly, mainly, entirely, completely, still, both, either, not only,
           a (little|) bit, (kind|sort|type|pair|pairs|set|piece) of, pair, made of, material, fabric, just, itself,
           colored, coloured, color, colour, colors, colours, in (color|colour),
           what (appears|seems|looks) (to be|like), likely, apparently, definitely, clearly, too, almost,
           (shade|shades) of, toned, tone, tones, style, styled, type, like, predominantly, predominately,
           from head to toe, head to toe, may, might, could, can, does, do, ed, ish, as well, in length,
           (appear|appears|seem|seems) to, now, actually, otherwise, present, visible, visibly, noticeable, obvious,
           apparent, discernible, detected, observed, length, value, attribute, label, category, name, primary, main,
           dominant, shade, shaded, hue, hued, coloration, poss, prob, reportedly, presumably, seemingly, should,
           would, must, somewhere, largely, primarily, fully, totally, noticeably, distinctly, early, late, mid, uh,
           um, each, once, already, even, most (likely|probably), as (if|though), something like, one, ones, dyed,
           length of, more than, in the (main|whole), as the main (color|colour), normally, pure, json, yaml, xml,
           dyed (to|into|in), (a|) (row|line) of, on closer inspection, at least, at the (moment|time), particularly,
           generally, essentially, basically, literally, specifically]
  # Adjectives that give no value. Listing one keeps "black, shiny, pointed shoes" in one piece.
  modifier: [wedding, designer, safety, cowboy, dressy, decorative, sparkly, maxi, pencil, bushy, huge, neutral,
             clear, leopard, zebra, geometric, down filled, (slide|slip) on, bright, brightly, neon, fluorescent,
             faded, washed, shiny, muted, vibrant, loose, tight, baggy, fitted, fitting,
             (loose|tight|form|close) (fitting|fit), oversized, casual, formal, open, closed, unbuttoned, buttoned,
             zipped, unzipped, (zip|lace|stand|turned) up, cut off, off $his shoulder, boyfriend, zippered, collared,
             hooded, cuffed, rolled, rolled up, pleated, ruffled, flared, flowing, flowy, puffy, fluffy, padded,
             quilted, wrinkled, ripped, torn, sheer, lace, lacy, leather, cotton, wool, woolen, knit, knitted, silk,
             satin, suede, canvas, fur, furry, mesh, plastic, metal, straw, rubber, corduroy, velvet, cargo, athletic,
             sports, sport, tennis, business, winter, summer, baseball, work, school, high, low, flat, wide, narrow,
             round, square, boxy, straight, curly, wavy, spiky, messy, shaggy, neat, nice, new, simple, fancy,
             (light|lighter) weight, lightweight, ankle, (ankle|floor|thigh) length,
             (v|crew|scoop|round|high) (neck|necked), a line, strappy, heeled, high (heel|heeled), open (toe|toed),
             (black|white|dark|brown|red|gold|silver|wire) (rimmed|framed|soled), old (fashioned|school),
             (men|women) s, one piece, two piece, tie (dye|dyed), asian, caucasian, african, american, hispanic,
             latino, latina, chinese, japanese, korean, indian, european, oriental, arab, middle eastern, nylon,
             linen, polyester, cashmere, tweed, twill, chiffon, sequined, sequin, faux, vinyl, waterproof, insulated,
             reflective, (hi|high) (vis|viz|visibility), belted, tailored, tapered, relaxed,
             (slim|skinny|regular|relaxed|straight|wide|boot) (fit|leg|legged|cut), bootcut,
             (high|low|mid) (waist|waisted|rise), distressed, frayed, scuffed, worn out, dirty, clean, crisp, smart,
             stylish, chunky, thick soled, platform, pointed, glossy, matte, ribbed, (cable|chunky) knit, textured,
             embroidered, woven, thin framed, rimless, aviator, (wide|broad) brimmed, brimmed, bucket, hard, bobble,
             woolly, ski, hiking, rain, snow, combat, chelsea, yoga, track, gym, cycling, varsity, utility, biker,
             double breasted, (half|quarter|full) zip, zip, midi, wrap, puffed, raglan, round neckline,
             (mock|boat|polo|collar|stand) (neck|collar), inner, outer, traditional, ethnic, printed self, surgical,
             cloth, sweatband, high top, low top, frizzy, tousled, slicked, unkempt, loosely, neatly,
             (clean|close) shaven, hawaiian, african american, (south|east|southeast) asian, aboriginal,
             pacific islander, polynesian, maori, mediterranean,
             (ripped|torn|holes|worn|faded|rips) (at|on) (the|both) (knee|knees), sun protection, gauze, permed,
             lattice, quick dry, soft, soft bottom, frameless, above average, below average, kinky,
             (muddy|dirty|wet|stained) (at|on) (the|both) (knee|knees)]
  # Nouns that are no part of a description, so that their colours go nowhere else.
  object: [wallet, envelope, document, container, binder, trophy, plants, rail, step, rifle, clipboard, gate, hanger,
           direction, ice cream, bottle cap, phone, cellphone, cell phone, smartphone, mobile, umbrella, book, books,
           notebook, paper, papers, folder, newspaper, magazine, bottle, cup, drink, box, package, object, objects,
           item, items, something, thing, card, tag, badge, camera, laptop, tablet, computer, cane, stick, ball, toy,
           towel, blanket, food, balloon, balloons, guitar, skateboard, stroller, cart, bicycle, bicycles, bike,
           bikes, scooter, motorcycle, car, cars, van, bus, truck, taxi, train, vehicle, road, street, sidewalk,
           pavement, path, floor, ground, grass, wall, door, doorway, window, building, store, shop, mall, room,
           stairs, escalator, railing, fence, bench, chair, table, tree, trees, bush, bushes, sign, pole, sky,
           crosswalk, carpet, lights, (traffic|street) light, glass, hand, hands, arm, arms, leg, foot, face, neck,
           shoulder, shoulders, waist, wrist, chest, back, side, (the|this) (picture|image|photo), photo, the top of,
           there, (dim|low|natural|good|poor|day) light, (wine|drinking|shot) glasses, gender, sex, dog,
           (walking|standing|waiting) in (a|) line, (bunch|bouquet) of flowers, baby (stroller|carriage),
           short (time|distance|while), long (time|way), $non_person, leaflets, tray, leash, sled, trolley, pram,
           buggy, pushchair, wheelchair, crutches, file, fan, coffee, cigarette, keys, knife, gun, tattoo, scar,
           piercing, appearance, race, ethnicity, hgt, wgt, confidence, pose, posture, expression, view, footage,
           ceiling, tiles, shelf, counter, column, pillar, station, platform edge, entrance, shadow, shadows, glare,
           reflection, light source, (overhead|fluorescent|bright|low|street|the) (light|lights), (the|this) frame,
           forehead, chin, ears, ankles, hips, thighs, lips, teeth, nose, belongings, accessories, north face, sledge,
           (on|at) (the|) bottom, the bottom (edge|of), the bottom, years,
           (black and white|grainy) (footage|frame|video), (the|this) black and white (image|photo|picture), ic1, ic2,
           ic3, ic4, ic5, ic6, palette, two wheeler, pixels (tall|high|wide), (ironing|crease) (line|lines)]
  # Objects that a text may be about. If one is its subject and it mentions nobody, it gives no values.
  non_person: [$non_person, cat, monkey, animal]

# Real words that are slips in a description, and slips too far off to be guessed.
# Other misspellings need no entry: docs/grammar.md says how they are found.
spellings:
  multi: [milt]
  shorts: [shots]
  glasses: [glassed]
  dark: [hark]
  black: [blk, clack, blck, bk]
  brown: [brn, brow, bro, brwn]
  red: [read]
  medium: [med]
  young: [yong]
  hair: [hare]
  suit: [suite]
  capris: [caprese, capres]
  clothes: [clothe, cloths, clouths]
  backpack: [packback, bkpk, bckpk]
  white: [wht, whit, wite, withe, shite, wh]
  blue: [blu, bleu, blew]
  hat: [hate]
  bag: [beg, blag]
  soles: [souls]
  heavy: [hvy, hvyset]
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
  leggings: [leggins, jagging, jaggings]
  skirt: [skit]
  shoes: [shies, shoos, hoes, shose]
  heels: [heals]
  jeans: [genes, jens, eans]
  pants: [paints, pans, pats, ants]
  sneakers: [snickers]
  jacket: [jacked, jkt, jckt]
  collared: [collard]
  pattern: [patter]
  patterned: [pattered]
  sleeve: [sleave, slv]
  sleeves: [sleaves]
  sleeved: [sleaved, slvd]
  calf: [calve]
  crocs: [crocks]
  light: [lgt]
  yellow: [ylw, yel, yllw]
  purple: [prpl, purp]
  orange: [org, orng]
  pink: [pnk]
  blonde: [bln, blnd]
  build: [bld]
  slippers: [sleepers, sleeper]
  sandals: [sandles, sandels]
  average: [avg]
  height: [ht]
  long: [lng]
  large: [lg, lrg]
  shoulder: [shldr]
  complexion: [cmplx, compl]
  female: [fem]
  juvenile: [juv]
  subject: [subj]
  bottom: [btm]
  elderly: [eld]
