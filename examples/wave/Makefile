# In one step: dtiger main.tig helper.c -lm -o wave
DTIGER = dtiger
CC = clang-22

wave: main.o helper.o
	$(DTIGER) $^ -lm -o $@

# -MD lists the imports in main.d, so a change to one of them rebuilds main.o.
%.o: %.tig
	$(DTIGER) -MD -MP -c $< -o $@

-include main.d

.PHONY: clean
clean:
	$(RM) wave main.o main.d helper.o
