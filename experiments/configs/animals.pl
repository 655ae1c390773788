% Two mammals and a bird, each the same distance from the goal.
warm_blooded :- mammal.
warm_blooded :- bird.
mammal :- elephant.
mammal :- giraffe.
bird :- sparrow.
elephant :- trunk, tusks.
giraffe :- long_neck, patches.
sparrow :- beak, brown_feathers.
