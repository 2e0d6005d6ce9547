# Common words of other languages that are no English, or hardly ever in a description. They help to tell that a short
# description is not in English; a longer one gives itself away by words that English lacks.

foreign_words: [
  der, die, das, den, dem, des, ein, eine, einen, einem, einer, und, mit, ohne, sie, er, ist, trägt, traegt, frau, mann,
  kein, keine, keinen, nicht, auf, jacke, hut, rot, rote, roter, blau, blaue, schwarz, schwarze, weiß, weiße, sieht,
  el, la, los, las, un, una, unos, con, sin, y, del, en, su, sus, es, son, lleva, hombre, mujer, chico, chica, camisa, camiseta,
  pantalones, chaqueta, rojo, roja, azul, negra, blanco, blanca, verde, gorra,
  le, les, une, et, de, du, avec, sans, il, elle, est, porte, homme, femme, veste, pantalon, noir, noire, rouge, blanc, blanche,
  uno, gli, di, che, senza, indossa, uomo, donna, giacca, rosso, rossa, nero, nera, bianco, bianca,
  um, uma, com, sem, da, homem, mulher, usa, preto, preta, branco, branca,
  een, het, met, zonder, hij, zij, draagt, vrouw, jas, broek, rode, zwarte, blauwe, witte,
  och, og, han, hon, hun, har, ett, uten, utan, uden, mand, kvinna, kvinne, kvinde, jacka, jakke, svart, blå, röd, rød,
  ja, mies, nainen, jolla, bir, ve, ile, adam, kadın, yang, dan, dengan, memakai, pria, wanita, seorang,
  na, bez, ze, cu, și, egy, és, ang, ng, mga, ay, hai, aur, ek, ne, pehna]
