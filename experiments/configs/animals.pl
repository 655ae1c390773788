% Three species, each the same distance from the goal. Two of them are mammals.
needs_warmth :- warm_blooded, young.
warm_blooded :- mammal.
warm_blooded :- bird.
mammal :- elephant.
mammal :- giraffe.
bird :- sparrow.
bird :- heron.
elephant :- trunk, tusks.
giraffe :- long_neck, patches.
sparrow :- small, brown_feathers.
heron :- long_legs, grey_feathers.
