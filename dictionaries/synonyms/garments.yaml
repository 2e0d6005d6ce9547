# Things that a person wears.
#   covers    region -> layer. 1 is outermost; layer 9 counts only where nothing else does.
#   words     singular nouns;  plural: nouns that "they" can stand for
#   attributive  words that only modify a noun that follows ("dress shirt")
#   implies   what the noun says by itself;  denies: what it says when negated
#   when      modifiers that mean something on this thing alone
#   own_colour  takes no colour from the noun before it ("dark jeans and sneakers"), and as a
#             detail never gives the garment its first colour
#   like      takes kind, covers, implies, denies and when from another thing

patterns:
  knee: (knee|knees)

things:
  top:
    kind: garment
    covers: {torso: 4}
    words: [top, tops, undershirt, undershirts, overshirt, (crop|cropped) top, upper (garment|clothing|clothes|wear),
            (clothing|clothes|one) (inside|underneath), tunic, turtleneck, turtle neck, bodice, corset, leotard, smock,
            bikini top, jersey, scrub top, kurta, bra, brassiere, bodysuit]
    attributive: [thermal]
  shirt:
    like: top
    words: [shirt, shirts, henley]
  buttoned_shirt:
    like: top
    words: [(dress|oxford) shirt]
    attributive: [button (up|down), flannel]
  blouse:
    like: top
    words: [blouse, blouses]
  t_shirt:
    like: top
    own_colour: true
    implies: {torso_type: short_sleeve}
    words: [(t|tee|tea) (shirt|shirts), tshirt, tshirts, teeshirt, tee, tees, t]
  polo:
    like: t_shirt
    words: [polo, polos, (polo|golf) (shirt|top|t shirt), polo (type|style) shirt]
  tank_top:
    like: top
    implies: {torso_type: no_sleeve}
    words: [tank, tank (top|tops|shirt), camisole, cami, halter, halter top, tube top, singlet,
            muscle (shirt|tee), wife beater, sports bra, bustier]
  sweater:
    kind: garment
    covers: {torso: 3}
    implies: {torso_type: long_sleeve}
    words: [sweater, sweaters, sweatshirt, sweatshirts, sweat shirt, pullover, pull over, jumper, cardigan, knitwear]
    attributive: [fleece]
  hoodie:
    like: sweater
    words: [hoodie, hoody, hoodies, hooded (sweatshirt|sweat shirt|sweater)]
  jacket:
    kind: garment
    covers: {torso: 1}
    implies: {torso_type: long_sleeve}
    words: [jacket, jackets, blazer, parka, windbreaker, wind breaker, (sport|sports|suit) (coat|jacket),
            (down|dinner) jacket, outerwear]
    attributive: [bomber, puffer]
  coat:
    like: jacket
    words: [coat, coats, overcoat, over coat, topcoat, raincoat, rain coat, (trench|pea|down|lab) coat,
            trench, peacoat]
  vest:
    kind: garment
    covers: {torso: 1}
    words: [vest, vests, waistcoat, sweater vest, down vest, gilet, jerkin]
  wrap:
    kind: garment
    covers: {torso: 1}
    words: [poncho, cape, cloak]

  pants:
    kind: garment
    covers: {legs: 2}
    implies: {leg_type: long_pants}
    plural: [pants, pant, trousers, trouser, slacks, slack, pantaloons, sweatpants, sweat (pants|bottoms), sweats, chinos, joggers,
             cargos, corduroys, overalls, overall, dungarees, bell bottoms]
    when:
      leg_type:
        shorts: [short, shorter, half]
        short_shorts: [$very short, mini]
        long_shorts: [$knee (length|high|long|), fifth, half length, five point, bermuda,
                      $upto $his $knee, (above|over) $his $knee]
        long_pants|long_shorts: [capri, cropped, crop, (mid|) calf (length|high), mid calf, shin length,
                                 (three|3|3 /) (quarter|quarters|fourths|4) (length|), seven point,
                                 $upto $his (mid|upper|) (calf|calves|shin|shins),
                                 (below|past) $his $knee]
  jeans:
    like: pants
    own_colour: true
    plural: [jeans, denims]
    attributive: [jean]
  khakis:
    like: pants
    own_colour: true
    implies: {leg_color: brown}
    plural: [khakis]
  capris:
    like: pants
    implies: {leg_type: long_pants|long_shorts}
    plural: [capris, capri s, culottes, pedal pushers]
  leggings:
    like: pants
    covers: {legs: 3}
    plural: [leggings, legging, tights, jeggings]
  shorts:
    kind: garment
    covers: {legs: 1}
    implies: {leg_type: shorts}
    plural: [shorts, short, trunks, boxers, cutoffs, cut offs]
    when:
      leg_type:
        short_shorts: [short, $very short, mini, micro, booty, tiny]
        long_shorts: [long, longer, $very long, $knee (length|high|long|level|), bermuda, capri, fifth,
                      (mid|) calf length, (three|3|3 /) (quarter|4) (length|),
                      $upto $his $knee, (below|past|over|under|covers|covering) $his $knee,
                      $upto $his (mid|upper|) (calf|calves)]
  long_shorts:
    like: shorts
    implies: {leg_type: long_shorts}
    plural: [bermudas]
  hot_pants:
    like: shorts
    implies: {leg_type: short_shorts}
    plural: [hot pants, daisy dukes]
  skirt:
    kind: garment
    covers: {legs: 1}
    implies: {leg_type: skirt}
    words: [skirt, skirts, miniskirt, kilt, tutu, sarong]
  bottoms:
    kind: garment
    covers: {legs: 9}
    plural: [bottoms, bottom]

  dress:
    kind: garment
    covers: {torso: 5, legs: 1}
    implies: {leg_type: dress}
    words: [dresses, gown, frock, ballgown, minidress, cheongsam]
    attributive: [dress]
  sundress:
    like: dress
    implies: {torso_type: no_sleeve}
    words: [sundress, sun dress]
  suit:
    kind: garment
    covers: {torso: 2, legs: 9}
    implies: {torso_type: long_sleeve, leg_type: long_pants}
    words: [pantsuit, (pant|pants|trouser|track|sweat|jogging) suit, tracksuit, sweatsuit, tux]
    attributive: [suit, tuxedo]
  jumpsuit:
    kind: garment
    covers: {torso: 5, legs: 2}
    words: [jumpsuit, jump suit, romper, robe, robes, bathrobe, dressing gown, kimono, onesie, coveralls]
  outfit:  # also what "dressed in black" colours
    kind: garment
    covers: {torso: 9, legs: 9}
    words: [outfit, outfits, garment, garb, costume, attire, ensemble, clothes, clothing, apparel, sportswear, scrubs, pajamas, pajama,
            pyjamas, (bathing|swim|wet) suit, swimsuit]
    attributive: [uniform]

  footwear:
    kind: garment
    covers: {feet: 1}
    plural: [shoes, shoe, footwear, foot wear, moccasins, clogs, crocs, slip ons, espadrilles, skates, cleats,
             mules]
  flats:
    like: footwear
    plural: [flats, (flat|ballet) shoes]
  dress_shoes:
    like: footwear
    plural: [(dress|formal) shoes, loafers, loafer, oxfords, oxford shoes, brogues]
  sneakers:
    like: footwear
    own_colour: true
    plural: [sneakers, sneaker, trainers, nikes, runners, high tops, kicks,
             (tennis|running|athletic|sport|sports|gym|basketball|training|track) (shoes|shoe)]
  boots:
    like: footwear
    plural: [boots, boot, booties, galoshes, wellies, longboots, snowboots, snowshoes, uggs]
  sandals:
    like: footwear
    own_colour: true
    plural: [sandals, sandal, flip (flops|flop), flops, slippers, slipper, slides, thongs, huaraches]
  heels:
    like: footwear
    plural: [heels, high heels, (high|) (heel|heeled) (shoes|shoe), pumps, stilettos, wedges]

  hat:
    kind: garment
    implies: {hat: yes}
    denies: {hat: no}
    words: [hat, hats, cap, caps, beanie, beanies, helmet, visor, fedora, beret, bonnet, sunhat, turban, hardhat,
            headwear, headgear, snapback, sombrero]
  glasses:
    kind: garment
    implies: {glasses: yes}
    denies: {glasses: no}
    plural: [glasses, eyeglasses, eye glasses, eyeglass, sunglasses, sun glasses, spectacles, specs, shades,
             goggles, eyewear]

  # These belong to no region. They are listed so that their colours go nowhere else.
  scarf: {kind: garment, words: [scarf, scarves, shawl, muffler, headscarf, head scarf, hijab, bandana, bandanna]}
  tie: {kind: garment, words: [tie, necktie, (neck|bow) tie, bowtie]}
  belt: {kind: garment, words: [belt, sash]}
  apron: {kind: garment, words: [apron]}
  socks: {kind: garment, plural: [socks, sock, stockings, stocking, pantyhose, hose, hosiery, nylons,
                                  (panty|pantie) hose]}
  gloves: {kind: garment, plural: [gloves, glove, mittens]}
  accessory:
    kind: garment
    words: [watch, wristwatch, bracelet, necklace, ring, lanyard, mask, headband, head band, wristband,
            (wrist|arm|hair|rubber) band, hairband, hair (tie|clip|bow|pin|ribbon|accessory), hairpin,
            scrunchie, barrette, (ponytail|pony tail) holder, veil, headset, jewelry, jewellery, chain,
            pendant, headdress, bangle]
    plural: [earrings, bracelets, headphones, earphones, earbuds, ear buds, suspenders, necklaces]

  # Parts of a garment. Their colours are its second colour.
  trim:
    kind: detail
    own_colour: true
    words: [trim, trimming, trimmings, hem, hems, hemline, banding, borders, strings, frills, rim, outline, part, cuff, cuffs, pocket, pockets, zipper,
            zippers, buttons, button, lining, edging, edge, edges, border, piping, accent, accents, patch,
            patches, panel, panels, band, bands, detail, details, detailing, strap, straps,
            laces, shoelaces, sole, soles, ruffle, ruffles, fringe, bow, ribbon, waistband, seam, seams,
            stitching, drawstring, drawstrings, draw strings, brim, highlights, streaks,
            yoke, frames, handle, handles, buckle, section, sections, blocks, (down|) (jacket|coat) s (hat|cap)]
  collar:
    like: trim
    covers: {torso: 4}
    words: [collar, collars, cowl, hood, neckline, lapel, lapels]
  print:
    kind: detail
    words: [pattern, patterns, markings, marking, marks, mark, decoration, decorations, shapes, swirls,
            embroidery, embellishments, embellishment, shape, circles, circle, splotches, specks, camouflage pattern, (camouflage|camo) (print|design)]
    attributive: [patterned]
  picture:
    like: print
    own_colour: true
    implies: {pattern: picture}
    words: [logo, logos, graphics, prints, printing, lettering, letters, letter, number, numbers, picture,
            pictures, design, designs, writing, words, word, wording, text, flowers, flower, image, images,
            emblem, symbol, symbols, cartoon, illustration, decal, drawing, slogan, insignia, characters,
            character, star, stars, heart, hearts, skull, roses, butterfly, butterflies, motif, swoosh, art, script, writings,
            illustrations, inscription, emblems, figures, crest, bunny,
            cat, bear, panda, tiger, dragon, animal, eagle, monkey, flag,
            says, (that|which) (says|reads), saying]
    attributive: [graphic, print, printed]
  stripes:
    like: print
    implies: {pattern: stripe}
    words: [stripes, striping, strips, strip, lines, line]
    attributive: [striped, stripe, stripy, stripey]
    when:
      pattern:
        horizontal_stripe: [horizontal, (running|going|) horizontally]
        vertical_stripe: [vertical, (running|going|) vertically]
        diagonal_stripe: [diagonal, (running|going|) diagonally, slanted]
  pinstripes:
    like: print
    implies: {pattern: vertical_stripe}
    words: [pinstripes, pin stripes]
  spots:
    like: print
    implies: {pattern: spots}
    words: [dots, spots, spot, dot, polka dots]
  checks:
    like: print
    implies: {pattern: check}
    words: [checks, checkers, squares, grids, plaids]
  sleeves:
    kind: detail
    covers: {torso: 4}  # "wears white short sleeves" names a garment
    words: [sleeves]
    attributive: [sleeve, sleeved]
    when:
      torso_type:
        long_sleeve: [long, longer, full, full length, $very long]
        short_sleeve: [short, shorter, half, elbow length, $very short, $upto $his (elbow|elbows)]
        long_sleeve|short_sleeve: [(three|3|3 /) (quarter|quarters|fourths|4) (length|), mid length, quarter length]
  long_sleeves:
    kind: detail
    covers: {torso: 4}
    implies: {torso_type: long_sleeve}
    words: [long sleeves]
    attributive: [long (sleeve|sleeved)]
  short_sleeves:
    kind: detail
    covers: {torso: 4}
    implies: {torso_type: short_sleeve}
    words: [(short|cap|capped) sleeves, shirtsleeves]
    attributive: [(short|cap|capped|shirt) (sleeve|sleeved), shirtsleeve]
  no_sleeves:
    kind: detail
    covers: {torso: 4}
    implies: {torso_type: no_sleeve}
    words: [(no|without) sleeves, sleeves (cut|torn|ripped) off, spaghetti straps]
    attributive: [sleeveless, sleeve less, no sleeve, strapless, spaghetti (strap|strapped)]
