# People, their bodies and their bags. garments.yaml explains the keys.
# Words for race and nationality stand under `cues: modifier`: they give no value.

things:
  person:  # also what "is tall" describes
    kind: person
    covers: {person: 1}
    words: [person, pedestrian, individual, adult, subject, suspect, student, walker, passerby, shopper, cyclist,
            guard, driver, commuter, jogger, nurse, worker, officer, traveler, traveller, tourist, customer,
            (man|male) or (a|) (woman|female), (woman|female) or (a|) (man|male), boy or (a|) girl, girl or (a|) boy,
            wearer, rider, runner, hiker, skater, skateboarder, motorcyclist, passenger, employee, courier, patient,
            doctor, teacher, visitor, guest, resident, offender, poi, susp, thief, shoplifter, intruder, trespasser,
            hunter, bushwalker, assistant, athlete, (a|the|this|lone|single) figure, human, misper, model, farmer,
            player, artist, owner]
    when:
      hair_color:
        blonde: [blond, blonde]
      hair_length:
        bald: [bald, balding]
      skin:
        light: [pale]
        medium: [tanned]
      glasses:
        yes: [bespectacled]
      hat:
        no: [hatless, bareheaded, bare headed]
  man:
    like: person
    implies: {gender: male}
    words: [man, male, guy, gentleman, men, gentlemen, fellow, fella, dude, bloke, businessman, policeman, mans, gent,
            chap, guys, groom, mr, sir, waiter, salesman, deliveryman, postman, workman, fireman, fisherman,
            serviceman, repairman, doorman, monk, (b|w|h|a) / m, wm, bm, wma, bma, males]
    headings: [m]
  woman:
    like: person
    implies: {gender: female}
    words: [woman, female, lady, women, gal, businesswoman, policewoman, womans, bride, ladies, mrs, ms, waitress,
            saleswoman, stewardess, actress, hostess, nun, housewife, (b|w|h|a) / f, wf, wfa, bfa, madam, hf]
    headings: [f]
  youth:
    like: person
    implies: {age: under_20|15_35}
    words: [youth, youngster]
    when:
      age:
        under_20: [little, small, tiny]
        under_20|15_35: [young, younger, older]
  boy:
    like: youth
    implies: {gender: male}
    words: [boy, boys, lad]
  girl:
    like: youth
    implies: {gender: female}
    words: [girl, girls, lass, lassie]
  child:
    like: person
    implies: {age: under_20}
    words: [child, kid, toddler, teen, teenager, teenage, schoolchild, juvenile, preschooler, tween, pupil, minor]
    when:
      age:
        under_20: [young, younger, older]
  schoolboy: {like: child, implies: {gender: male}, words: [schoolboy, school boy]}
  schoolgirl: {like: child, implies: {gender: female}, words: [schoolgirl, school girl]}
  brunette: {like: person, implies: {hair_color: brown}, words: [brunette, brunet]}
  redhead: {like: person, implies: {hair_color: red}, words: [redhead, red head, redheaded]}
  someone:
    kind: person
    words: [someone, somebody]
  stranger:  # the described person only where nobody was named before
    like: person
    kind: stranger
    words: [friend, companion, partner, colleague, parent, sibling, cousin, neighbor, neighbour, spouse, grandparent,
            (another|the other|a second|the second) (one|person|pedestrian), classmate, coworker, bystander, caddie,
            chauffeur, butcher, barista, receptionist, shopkeeper, bouncer, conductor, vendor, cashier, clerk,
            attendant, steward]
    plural: [people, others, crowd, friends, children, kids, pedestrians, persons, couple, mannequin, mannequins,
             statue, doll, (someone|somebody|everyone) else, witness, witnesses, caller, complainant, officers,
             police, shoppers, commuters, passengers, passersby, passers by, students, customers, diners, workers,
             tourists, travelers, travellers, spectators, onlookers, colleagues, individuals,
             figures in the (background|distance), victim]
  baby: {like: stranger, implies: {age: under_20}, words: [baby, infant]}
  male_stranger:
    like: stranger
    implies: {gender: male}
    words: [(my|our|) (husband|son|father|dad|brother|uncle|nephew|grandfather|grandpa|grandad|granddad|grandson),
            (his|her|my) boyfriend, (another|the other|a second|the second) (man|guy|boy|male)]
  female_stranger:
    like: stranger
    implies: {gender: female}
    words: [(my|our|) (wife|daughter|mother|mom|mum|sister|girlfriend|aunt|auntie|aunty|niece|grandmother|grandma|granny|nan|granddaughter),
            (another|the other|a second|the second) (woman|lady|girl|female)]

  he: {kind: pronoun, covers: {person: 2}, implies: {gender: male}, words: [he, hes, him, himself]}
  she: {kind: pronoun, covers: {person: 2}, implies: {gender: female}, words: [she, shes, herself]}
  his: {like: he, kind: possessive, words: [his]}
  her: {like: she, kind: possessive, words: [her]}

  hair:
    kind: body
    covers: {hair: 1}
    words: [hair, hairs, haircut, hair cut, hairstyle, hair style, hairdo, curls, locks, dreadlocks, mohawk, afro,
            head of hair, hair (color|colour|length), dreads, cornrows, mullet, perm, tresses, mane, quiff, undercut,
            mop, waves]
    attributive: [haired]
  short_cut:
    like: hair
    implies: {hair_length: short}
    words: [(buzz|crew|pixie|bowl|bob) (cut|haircut), bob, buzz, pixie, buzzcut, crewcut, short back and sides]
  no_hair:
    like: hair
    implies: {hair_length: bald}
    words: [no hair]
  tied_hair:
    kind: body
    covers: {hair: 2}
    implies: {hair_length: medium|long}
    words: [ponytail, ponytails, pony (tail|tails), pony, bun, braid, braids, pigtail, pigtails, pig (tail|tails),
            plait, horsetail, horse tail, topknot, chignon, updo, plaits, top knot, man bun, bunches, buns]
    attributive: [ponytailed, pony tailed, braided]
  head:
    kind: body
    words: [head]
    attributive: [headed]
    when:
      hair_length:
        bald: [bald, balding, shaved, shaven]
  facial_hair:
    kind: body
    words: [beard, moustache, mustache, goatee, stubble, sideburns, facial hair, eyebrows, eyes, bangs, whiskers, eye,
            brows]
    attributive: [bearded, eyed]
  skin:
    kind: body
    words: [skin, skins, complexion, skin (tone|color|colour), skin tones, complexions]
    attributive: [skinned, complected, complexioned]
  build:
    kind: body
    words: [build, figure, physique, frame, body (type|shape|build|), weight]
    attributive: [built, bodied]
    when:
      build:
        very_slim: [$very (slim|thin|skinny|slender|lean)]
        slim: [slim, thin, skinny, slender, lean, small, slight, thinner, slimmer, lanky, wiry]
        average: [average, medium, normal, moderate, regular]
        large: [heavy, heavily, heavyset, heavy set, heavier, stocky, chubby, big, bigger, overweight, fat, large,
                larger, plump, stout, thick, solid, burly, bulky, portly, hefty, fuller, plus (size|sized), big boned,
                thickset, little (fat|chubby|plump|heavy)]
        very_large: [obese, $very (heavy|heavyset|stocky|big|large|fat)]
      height:
        short: [petite, short]
        tall: [tall]
  height:
    kind: body
    words: [height, stature]
    when:
      height:
        very_short: [$very short]
        short: [short, small]
        average: [average, medium, normal, moderate, middle]
        tall: [tall]
        very_tall: [$very tall]
  age:
    kind: body
    covers: {person: 1}
    words: [age, age (group|range|bracket|estimate), (estimated|approximate|apparent) age]
  bare_head:
    kind: body
    implies: {hat: no}
    words: [nothing on (his|her) head, (doesn t|not) (have|wearing) anything on (his|her) head,
            head is (bare|uncovered), (bare|uncovered) head]
  average_all_over:
    kind: body
    implies: {height: average, build: average}
    words: [(average|medium) height and (build|weight), (average|medium) (build|weight) and height]

  any_bag:
    kind: bag
    implies: {luggage: yes}
    when:
      backpack:
        yes: [(on|upon) $his back, strapped to $his back, in (his|her) back]
  bag:
    like: any_bag
    covers: {bag: 9}  # "no bag, only a backpack" has one
    denies: {luggage: no, backpack: no}
    words: [bag, bags, luggage, baggage, pack, sack, pouch, (fanny|waist) pack, duffel, duffle,
            (duffel|duffle|gym|computer|laptop|camera) (bag|bags), (laptop|computer|camera|guitar|carrying) case,
            holdall, bumbag, (bum|belt|waist|kit|carry|sports|string|drawstring|cloth) bag, kitbag, jhola, pannier,
            polybag, poly bag, polythene, carryall, duffels]
  handbag:
    like: any_bag
    words: [handbag, handbags, hand bag, clutch, clutch (bag|purse), hand (bags|purse)]
  purse:
    like: any_bag
    words: [purse, purses, pocketbook, pocket book, tote, tote bag]
  shopping_bag:
    like: any_bag
    words: [(plastic|paper|shopping|grocery|carrier) (bag|bags)]
  shoulder_bag:
    like: any_bag
    words: [(shoulder|messenger|sling|side|crossbody|cross body) (bag|bags|purse), satchel, murse, crossbody,
            cross body, manbag, man bag, satchels, slingbag]
  briefcase:
    like: any_bag
    words: [briefcase, brief case, briefcases, attache, attache case]
  suitcase:
    like: any_bag
    words: [suitcase, suit case, suitcases, trolley case, (rolling|wheeled) (bag|luggage|case), carry on, trolley bag,
            roller (bag|case), wheelie (bag|case)]
  backpack:
    like: any_bag
    implies: {backpack: yes}
    denies: {backpack: no}
    words: [backpack, backpacks, back (pack|packs|bag), (book|school) bag, bookbag, schoolbag, knapsack, rucksack,
            daypack, bag pack, haversack, rucksacks, day pack, bagpack, (college|hiking) (bag|pack), school bags,
            double shoulder (bag|backpack)]
  nothing_carried:
    kind: bag
    covers: {nothing_carried: 9}
    implies: {luggage: no, backpack: no}
    words: [(not|isn t|isnt) carrying anything, (doesn t|does not) carry anything,
            (doesn t|does not) (appear|seem) to be carrying anything, (carrying|carries) nothing, empty handed,
            (carrying|carries) no (items|belongings), nothing is (being|) carried,
            no (carried|) (items|belongings) (are|) (carried|visible),
            (not|isn t) (carrying|holding) any (items|belongings),
            (doesn t|does not) (appear|seem) to be (carrying|holding) (anything|any items),
            (doesn t|does not) (take|carry) any (thing|things), (wasn t|weren t|aren t) carrying anything,
            "(carried items|carrying|bags carried) : (none|nothing)"]
