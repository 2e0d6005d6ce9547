# Words for values, by value set (or by attribute, where it has codes of its own).
# They count on any noun that has such an attribute. Words that mean something on one noun
# alone ("short" on pants) stand under that thing's `when`.
# A phrase may hold choices: "(a|b|) c" is "a c", "b c" and "c". Hyphens count as spaces.

patterns:
  very: (very|v|really|extremely|super|incredibly|unusually)
  his: (his|her|the|their|)
  inhis: in (his|her|their) (early|mid|late|)
  side: (left|right|)
  upto: (to|at|reach|reaches|reaching)

synonyms:
  colour:
    black: [black, blackish, blacks, ebony, onyx, jet black, coal, pitch black, inky, jet]
    blue: [blue, bluish, blueish, blues, navy, indigo, cobalt, azure, periwinkle, sapphire, cerulean,
           (baby|sky|royal|powder|midnight|electric|ice|steel) blue, denim blue, cornflower, ultramarine,
           (navy|ocean|lake|cornflower|petrol|denim) blue]
    brown: [brown, brownish, browns, khaki, tan, tans, beige, camel, taupe, chocolate, caramel, mocha, bronze,
            chestnut, rust, rusty, oatmeal, (coffee|sand|earth) (colored|coloured|color|colour), sepia, umber, sienna,
            cognac, tawny, russet, walnut, mahogany, espresso, fawn, toffee, cinnamon, cocoa, hazel, tobacco, biscuit]
    green: [green, greenish, greens, olive, lime, mint, emerald, jade, sage, chartreuse,
            (army|forest|hunter|kelly|sea|grass|military|moss) green, pistachio, seafoam, avocado,
            (bottle|pine|apple|leaf|parrot|pea|mehendi) green, olive drab]
    grey: [grey, gray, greyish, grayish, greys, grays, silver, silvery, charcoal, slate, ash, gunmetal, pewter,
           graphite, anthracite, (heather|steel|dove|stone|smoke) (grey|gray), grey marl]
    orange: [orange, orangish, orangey, tangerine, apricot, amber, saffron, terracotta, pumpkin, marigold]
    pink: [pink, pinkish, pinks, rose, blush, (baby|hot) pink, cerise, bubblegum, rose gold, rosy]
    purple: [purple, purplish, purples, lavender, violet, lilac, mauve, plum, eggplant, aubergine, amethyst, grape,
             orchid, mulberry]
    red: [red, reddish, reds, maroon, burgundy, crimson, scarlet, cranberry, ruby, cherry,
          (wine|brick|blood) (red|colored|coloured|color|colour), oxblood, claret, vermilion, vermillion, carmine,
          garnet, merlot, bordeaux, wine, tomato red]
    white: [white, whitish, whites, cream, creme, creamy, ivory, off white, eggshell, snow white, ecru, alabaster,
            offwhite, pearl white, bone white]
    yellow: [yellow, yellowish, gold, golden, mustard, lemon, butter, goldenrod, canary, ochre, ocher, buttercup,
             sunflower yellow]
    skin: [nude, (flesh|skin) (colored|coloured|toned), flesh (color|colour|tone), flesh]
    blue|green: [teal, turquoise, aqua, cyan, aquamarine, blue green, green blue, (bluish|blueish) green,
                 greenish blue]
    blue|grey: [blue (grey|gray), (grey|gray) blue]
    green|yellow: [yellow green, green yellow]
    green|grey: [(grey|gray) green]
    orange|pink: [peach, coral, melon, cantaloupe, salmon, peachy]
    pink|purple: [magenta, fuchsia]
    dark: [dark, darker, darkish, darkly, deep (colored|coloured|color|colour), dk, drk]
    light: [light, lighter, lightish, lite, lightly, pale, pastel, lt]

  pattern:
    plain: [plain, solid, unpatterned, (no|without) (visible|any|) (pattern|patterns)]
    check: [plaid, checked, checkered, chequered, checker, check, gingham, argyle, tartan, grid, checkerboard,
            houndstooth, chequed, windowpane, madras, buffalo check, glen check]
    spots: [dotted, spotted, spotty, polka (dotted|dot), polka, speckled]
    vertical_stripe: [pinstriped, pin striped]
    picture: [floral, flowered, flowery, paisley, lettered, numbered]

  age:
    under_20: [teenaged, adolescent, preteen, underage, school (age|aged), teens]
    15_35: [young, younger, youthful, youngish, college (age|aged), twenty something, twenties, 20s, 20 s]
    25_45: [thirty something, thirties, 30s, 30 s]
    35_55: [(middle|mid) (aged|age), forty something, forties, 40s, 40 s, (at|in|of) middle age]
    35_55|over_50: [fifty something, fifties, 50s, 50 s]
    over_50: [old, older, elderly, senior, elder, aged, pensioner, sixties, seventies, eighties, nineties,
              60s, 70s, 80s, 90s, (60|70|80) s]

  gender:
    male: [masculine]
    female: [feminine]

  height:
    very_short: [$very (short|petite)]
    short: [short, shorter, shortish, petite, on the short side]
    average: [(average|medium) in height, neither (tall nor short|short nor tall)]
    tall: [tall, taller, tallish, on the tall side]
    very_tall: [$very tall]

  build:
    very_slim: [$very (slim|thin|skinny|slender|lean), emaciated]
    slim: [slim, thin, skinny, slender, lean, thinner, slimmer, lanky, scrawny, bony, wiry, little (thin|slim),
           on the (thin|slim|skinny) side, willowy, svelte, gangly, slightly built, slight of build]
    average: [(average|medium|normal) (weight|sized|size), (average|medium) in build, neither (fat nor thin|thin nor fat)]
    large: [heavy, heavyset, heavy set, heavier, heavier set, stocky, chubby, big, bigger, overweight,
            little (fat|chubby|plump), over weight, fat, large, larger, plump, stout, burly, portly, hefty, husky,
            plus (size|sized), thickset, thick set, big boned, rotund, tubby, pudgy, full figured, solidly built,
            little heavy]
    very_large: [obese, $very (heavy|heavyset|heavy set|stocky|chubby|big|overweight|fat|large)]

  skin:
    light: [pale, fair, light, white, lighter, paler, pasty]
    medium: [tan, tanned, olive, brown, medium, bronze, wheatish, olive toned, dusky]
    dark: [dark, black, darker, darkish]

  hair_color:
    dark: [black, dark, darker, darkish, blackish, jet black, raven, dk, ebony]
    brown: [brown, brownish, chestnut, chocolate, mousy, mousey, mousy brown]
    blonde: [blondish, golden, gold, platinum, sandy, (strawberry|dirty|ash) (blond|blonde), blond, blonde, flaxen,
             honey blonde, bleached, (yellow|white|light|dark) (blond|blonde)]
    red: [red, reddish, auburn, ginger, copper, (wine|brick) red, burgundy, maroon]
    grey: [grey, gray, greyish, grayish, greying, graying, white, silver, silvery, salt and pepper]
    blonde|brown|grey: [light, lighter, fair, pale]
    other: [blue, green, pink, purple, orange, yellow, teal, turquoise, lavender, violet, magenta, lilac, aqua]

  hair_length:
    bald: [bald, balding, shaved, shaven]
    short: [short, shorter, shortish, $very short, cropped, close cropped, buzzed, bobbed,
            (chin|ear|jaw) (length|long), $upto $his (chin|ears|ear)]
    medium: [medium, (medium|mid|middle|shoulder|shoulders|neck) (length|long), (medium|mid) short,
             $upto $his (shoulder|shoulders), (touches|touching) $his (shoulder|shoulders)]
    long: [long, longer, longish, $very long, (waist|hip|back|elbow|chest) length,
           (past|below|beyond|down past) $his (shoulder|shoulders) (length|), down $his back,
           (down to|to|reaches|reaching) (his|her) (mid|lower) back, (down|halfway down) to $his back,
           $upto $his waist, (reaching|reaches|to|down to) the middle of (his|her|the) back, mid back,
           (falls|falling|hangs|hanging) (past|below) $his shoulders, (passes|passing) $his shoulders]
