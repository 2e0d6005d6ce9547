# Things that a person wears.
#   covers    region -> layer. 1 is outermost; layer 9 counts only where nothing else does.
#   words     singular nouns;  plural: nouns that "they" can stand for
#   attributive  words that only modify a noun that follows ("dress shirt")
#   headings  words that name it only as a key, or after a colour ("Upper body: red")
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
            (clothing|clothes|one) (inside|underneath), tunic, turtleneck, turtle neck, bodice, corset, leotard,
            smock, bikini top, jersey, scrub top, kurta, bra, brassiere, bodysuit, kurti, kurtas, kurtis, kameez,
            choli, base layer, baselayer, rash (guard|vest), rashie, skivvy, (roll|mock) neck top, bralette, guernsey,
            peplum, upper body (clothing|garment|clothes), innerwear, topwear, top wear, (pajama|pyjama) (top|shirt)]
    attributive: [thermal]
    headings: [upper, torso, upper (body|half|part|color|colour), upper body (color|colour), upperbody]
  shirt:
    like: top
    words: [shirt, shirts, henley, bush shirt, guayabera]
  buttoned_shirt:
    like: top
    words: [(dress|oxford) shirt, (flannel|flannelette|button up|button down|business) shirt, flanno, flannie]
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
    words: [tank, tank (top|tops|shirt), camisole, cami, halter, halter top, tube top, singlet, muscle (shirt|tee),
            wife beater, sports bra, bustier, vest top, (strappy|cami) top, stringer, banian, boob tube, bandeau,
            racerback]
  sweater:
    kind: garment
    covers: {torso: 3}
    implies: {torso_type: long_sleeve}
    words: [sweater, sweaters, sweatshirt, sweatshirts, sweat shirt, pullover, pull over, jumper, cardigan, knitwear,
            crewneck, cardi, cardie, shrug, bolero, sweat top, sloppy joe, fleece top, (quarter|half) zip top,
            woolly jumper, tracksuit top, track top, turtleneck sweater]
    attributive: [fleece]
  hoodie:
    like: sweater
    words: [hoodie, hoody, hoodies, hooded (sweatshirt|sweat shirt|sweater), hoodi, hooded (top|jumper|pullover),
            (zip|zip up) hoodie]
  jacket:
    kind: garment
    covers: {torso: 1}
    implies: {torso_type: long_sleeve}
    words: [jacket, jackets, blazer, parka, windbreaker, wind breaker, (sport|sports|suit) (coat|jacket),
            (down|dinner) jacket, outerwear, anorak, cagoule, windcheater, softshell, shacket, blouson, bomber jacket,
            puffa, letterman, gore tex, tracksuit jacket, rain shell, sherwani, outer (layer|garment|wear)]
    attributive: [bomber, puffer]
  coat:
    like: jacket
    words: [coat, coats, overcoat, over coat, topcoat, raincoat, rain coat, (trench|pea|down|lab) coat, trench,
            peacoat, mac, mackintosh, macintosh, duster, greatcoat, (duffel|duffle|top|great|car|frock) coat,
            trenchcoat, slicker, windcoat, puffer coat]
  vest:
    kind: garment
    covers: {torso: 1}
    words: [vest, vests, waistcoat, sweater vest, down vest, gilet, jerkin, bodywarmer, body warmer, tabard,
            (hi|high) (vis|viz) vest, (nehru|modi) vest, sleeveless puffer]
  wrap:
    kind: garment
    covers: {torso: 1}
    words: [poncho, cape, cloak]

  pants:
    kind: garment
    covers: {legs: 2}
    implies: {leg_type: long_pants}
    plural: [pants, pant, trousers, trouser, slacks, slack, pantaloons, sweatpants, sweat (pants|bottoms), sweats,
             chinos, joggers, cargos, corduroys, overalls, overall, dungarees, bell bottoms, trackpants, trackies,
             tracky (bottoms|dacks), trackie (bottoms|dacks),
             (tracksuit|track|jogging|jogger|pajama|pyjama|track suit) bottoms,
             (pajama|pyjama|scrub|suit) (pants|trousers), salwar, shalwar, salwars, palazzo, palazzos, plazo, plazzo,
             churidar, churidars, patiala, cords, combats, breeches, jodhpurs, britches, bib overalls, trews, daks,
             long johns, pajama, pyjama, overtrousers, over trousers, trs]
    when:
      leg_type:
        shorts: [short, shorter, half]
        short_shorts: [$very short, mini]
        long_shorts: [$knee (length|high|long|), fifth, half length, five point, bermuda, $upto $his $knee,
                      (above|over) $his $knee, five quarter]
        long_pants|long_shorts: [capri, cropped, crop, (mid|) calf (length|high), mid calf, shin length,
                                 (three|3|3 /) (quarter|quarters|fourths|4) (length|), seven point,
                                 $upto $his (mid|upper|) (calf|calves|shin|shins), (below|past) $his $knee,
                                 three fourth, 3 / 4th]
  lower:  # in Indian English
    like: pants
    headings: [lower]
  jeans:
    like: pants
    own_colour: true
    plural: [jeans, denims]
    attributive: [jean, denim]
  khakis:
    like: pants
    own_colour: true
    implies: {leg_color: brown}
    plural: [khakis]
  capris:
    like: pants
    implies: {leg_type: long_pants|long_shorts}
    plural: [capris, capri s, culottes, pedal pushers, three quarters, three fourths, clam diggers]
  leggings:
    like: pants
    covers: {legs: 3}
    plural: [leggings, legging, tights, jeggings, treggings, yoga pants]
  shorts:
    kind: garment
    covers: {legs: 1}
    implies: {leg_type: shorts}
    plural: [shorts, short, trunks, boxers, cutoffs, cut offs, boardies, boardshorts, jorts, stubbies, skort]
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
    plural: [hot pants, daisy dukes, hotpants]
  skirt:
    kind: garment
    covers: {legs: 1}
    implies: {leg_type: skirt}
    words: [skirt, skirts, miniskirt, kilt, tutu, sarong, lehenga, ghagra, maxiskirt, midiskirt, petticoat]
  bottoms:
    kind: garment
    covers: {legs: 9}
    plural: [bottoms, bottom, dhoti, lungi, veshti, bottomwear, bottom wear, legwear,
             lower (garment|clothing|clothes|wear), lower body (clothing|garment|clothes)]
    headings: [legs, lower (body|half|part|color|colour), lower body (color|colour), lowerbody]
  stockings:
    kind: garment
    covers: {legs: 9}
    plural: [stockings, stocking, pantyhose, hose, hosiery, nylons, (panty|pantie) hose]

  dress:
    kind: garment
    covers: {torso: 5, legs: 1}
    implies: {leg_type: dress}
    words: [dresses, gown, frock, ballgown, minidress, cheongsam, saree, sari, sarees, qipao, pinafore, kaftan,
            caftan, anarkali, shirtdress, (shirt|sweater|jumper|t shirt) dress, maxidress, nightie, nightgown,
            nightdress, abaya, hanbok]
    attributive: [dress]
  sundress:
    like: dress
    implies: {torso_type: no_sleeve}
    words: [sundress, sun dress]
  suit:
    kind: garment
    covers: {torso: 2, legs: 9}
    implies: {torso_type: long_sleeve, leg_type: long_pants}
    words: [pantsuit, (pant|pants|trouser|track|sweat|jogging) suit, tracksuit, sweatsuit, tux, trackie, shell suit,
            snowsuit, (ski|snow|boiler) suit, boilersuit]
    attributive: [suit, tuxedo]
  jumpsuit:
    kind: garment
    covers: {torso: 5, legs: 2}
    words: [jumpsuit, jump suit, romper, robe, robes, bathrobe, dressing gown, kimono, onesie, coveralls, playsuit,
            catsuit, coverall, burqa, burka, thobe, cassock, hospital gown]
  outfit:  # also what "dressed in black" colours
    kind: garment
    covers: {torso: 9, legs: 9}
    words: [outfit, outfits, garment, garb, costume, attire, ensemble, clothes, clothing, apparel, sportswear, scrubs,
            pajamas, pyjamas, (bathing|swim|wet) suit, swimsuit, workwear, activewear, kit, salwar (suit|kameez),
            getup, wardrobe, (pajama|pyjama) set]
    attributive: [uniform]

  footwear:
    kind: garment
    covers: {feet: 1}
    plural: [shoes, shoe, footwear, foot wear, moccasins, clogs, crocs, slip ons, espadrilles, skates, cleats, mules,
             bellies, belly shoes, juttis, jutti, mojaris, mojari, plimsolls, plimsoles, footgear, foot gear,
             ballerinas]
    headings: [feet]
  flats:
    like: footwear
    plural: [flats, (flat|ballet) shoes, ballet (flats|pumps), ballerina (flats|shoes), mary janes]
  dress_shoes:
    like: footwear
    plural: [(dress|formal) shoes, loafers, loafer, oxfords, oxford shoes, brogues, derbies, derby shoes, wingtips]
  sneakers:
    like: footwear
    own_colour: true
    plural: [sneakers, sneaker, trainers, nikes, runners, high tops, kicks,
             (tennis|running|athletic|sport|sports|gym|basketball|training|track) (shoes|shoe), converse, chucks,
             vans shoes, jordans, air (max|force ones|forces), hi tops, sandshoes, takkies, spikes]
  boots:
    like: footwear
    plural: [boots, boot, booties, galoshes, wellies, longboots, snowboots, snowshoes, uggs, wellingtons, gumboots,
             timberlands, (doc|dr) martens, workboots, rainboots, bootie, blundstones, steel (caps|toes)]
  sandals:
    like: footwear
    own_colour: true
    plural: [sandals, sandal, flip (flops|flop), flops, slippers, slipper, slides, thongs, huaraches, chappals,
             chappal, jandals, floaters, sliders, birkenstocks, kolhapuris, flipflop]
  heels:
    like: footwear
    plural: [heels, high heels, (high|) (heel|heeled) (shoes|shoe), pumps, stilettos, wedges]

  hat:
    kind: garment
    implies: {hat: yes}
    denies: {hat: no}
    words: [hat, hats, cap, caps, beanie, beanies, helmet, visor, fedora, beret, bonnet, sunhat, turban, hardhat,
            headwear, headgear, snapback, sombrero, toque, tuque, balaclava, trilby, stetson, akubra, panama, bowler,
            boater, skullcap, ballcap, kufi, topi, pagri, kippah, yarmulke, ushanka, head (wear|gear), sunvisor,
            snapbacks, mortarboard, head covering]
  glasses:
    kind: garment
    implies: {glasses: yes}
    denies: {glasses: no}
    plural: [glasses, eyeglasses, eye glasses, eyeglass, spectacles, specs, goggles, eyewear, bifocals, eye wear,
             spectacle]
  sunglasses:
    like: glasses
    plural: [sunglasses, sunglass, sun glasses, shades, sunnies, aviators, glares, ray bans]

  # These belong to no region. They are listed so that their colours go nowhere else.
  scarf: {kind: garment, words: [scarf, scarves, shawl, muffler, headscarf, head scarf, hijab, bandana, bandanna,
                                 dupatta, dupata, chunni, stole, pashmina, snood, neckerchief, gamcha, niqab,
                                 keffiyeh, neck (gaiter|warmer), cravat]}
  tie: {kind: garment, words: [tie, necktie, (neck|bow) tie, bowtie]}
  belt: {kind: garment, words: [belt, sash]}
  apron: {kind: garment, words: [apron]}
  socks: {kind: garment, plural: [socks, sock]}
  gloves: {kind: garment, plural: [gloves, glove, mittens]}
  accessory:
    kind: garment
    words: [watch, wristwatch, bracelet, necklace, ring, lanyard, mask, headband, head band, wristband,
            (wrist|arm|hair|rubber) band, hairband, hair (tie|clip|bow|pin|ribbon|accessory), hairpin, scrunchie,
            barrette, (ponytail|pony tail) holder, veil, headset, jewelry, jewellery, chain, pendant, headdress,
            bangle, face mask, facemask, smartwatch, brooch, anklet, bindi, earpiece, armband,
            (id|name) (card|badge|tag), hair (rope|bun holder), choker, leg warmers, earmuffs, (knee|elbow) pads,
            oversleeves, arm (sleeves|warmers)]
    plural: [earrings, bracelets, headphones, earphones, earbuds, ear buds, suspenders, necklaces]

  # Parts of a garment. Their colours are its second colour.
  trim:
    kind: detail
    own_colour: true
    words: [trim, trimming, trimmings, hem, hems, hemline, banding, borders, strings, frills, rim, outline, part,
            cuff, cuffs, pocket, pockets, zipper, zippers, buttons, button, lining, edging, edge, edges, border,
            piping, accent, accents, patch, patches, panel, panels, band, bands, detail, details, detailing, strap,
            straps, laces, shoelaces, sole, soles, ruffle, ruffles, fringe, bow, ribbon, waistband, seam, seams,
            stitching, drawstring, drawstrings, draw strings, brim, highlights, streaks, yoke, frames, handle,
            handles, buckle, section, sections, blocks, (down|) (jacket|coat) s (hat|cap), splicing, trims,
            cuffed hem, tassels, placket, epaulettes, toggles, zips, lapel pin, pom pom, pompom, tongue,
            lace up front, tape, inserts, toe cap, bottom sole, thick frame]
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
    words: [logo, logos, graphics, prints, printing, lettering, letters, letter, number, numbers, picture, pictures,
            design, designs, writing, words, word, wording, text, flowers, flower, image, images, emblem, symbol,
            symbols, cartoon, illustration, decal, drawing, slogan, insignia, characters, character, star, stars,
            heart, hearts, skull, roses, butterfly, butterflies, motif, swoosh, art, script, writings, illustrations,
            inscription, emblems, figures, crest, bunny, cat, bear, panda, tiger, dragon, animal, eagle, monkey, flag,
            says, (that|which) (says|reads), saying, monogram, mascot, dinosaur,
            (band|team|brand|company|school) (name|logo), caption, numeral, numerals, graffiti, cartoons, motifs,
            slogans, unicorn]
    attributive: [graphic, print, printed, self printed]
  stripes:
    like: print
    implies: {pattern: stripe}
    words: [stripes, striping, strips, strip, lines, line]
    attributive: [striped, stripe, stripy, stripey]
    when:
      pattern:
        horizontal_stripe: [horizontal, (running|going|) horizontally]
        vertical_stripe: [vertical, (running|going|) vertically]
        diagonal_stripe: [diagonal, (running|going|) diagonally, slanted, oblique]
  pinstripes:
    like: print
    implies: {pattern: vertical_stripe}
    words: [pinstripes, pin stripes]
    attributive: [pinstripe, pin stripe]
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
        long_sleeve: [long, longer, full, full length, $very long, complete, whole, wrist length,
                      $upto $his (wrist|wrists)]
        short_sleeve: [short, shorter, half, elbow length, $very short, $upto $his (elbow|elbows), elbow, capped]
        long_sleeve|short_sleeve: [(three|3|3 /) (quarter|quarters|fourths|4) (length|), mid length, quarter length,
                                   (3|3 /) 4th (length|), three fourth (length|), seven point]
  long_sleeves:
    kind: detail
    covers: {torso: 4}
    implies: {torso_type: long_sleeve}
    words: [long sleeves]
    attributive: [long (sleeve|sleeved), l / s, longsleeved]
  short_sleeves:
    kind: detail
    covers: {torso: 4}
    implies: {torso_type: short_sleeve}
    words: [(short|cap|capped) sleeves, shirtsleeves]
    attributive: [(short|cap|capped|shirt) (sleeve|sleeved), shirtsleeve, s / s, shortsleeved,
                  (short|cap) puffed sleeve]
  no_sleeves:
    kind: detail
    covers: {torso: 4}
    implies: {torso_type: no_sleeve}
    words: [(no|without) sleeves, sleeves (cut|torn|ripped) off, spaghetti straps]
    attributive: [sleeveless, sleeve less, no sleeve, strapless, spaghetti (strap|strapped), halterneck, halter neck]
