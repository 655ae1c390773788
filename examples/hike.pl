% When does a walking club's hike go ahead? These rules are roughly right.
hike :- fair_weather, prepared, weekend.
fair_weather :- sky={sun,cloud}, wind < 20.
prepared :- map, boots.
