# Called by tools/sanitize/run. Compiling takes longer than running, hence -O0 and a precompiled
# header.
SOURCES := $(wildcard src/core/*/*.cpp tools/sanitize/*.cpp)
OBJECTS := $(SOURCES:%.cpp=$(BUILD)/%.o)
FLAGS := -std=c++17 -O0 -g1 -pthread -fsanitize=$(SANITIZERS) -fno-sanitize-recover=all \
  -D_GLIBCXX_ASSERTIONS -DEIGEN_DONT_PARALLELIZE -Isrc -isystem "$(EIGEN)"

$(BUILD)/driver: $(OBJECTS)
	g++ $(FLAGS) $^ -o $@

$(BUILD)/%.o: %.cpp $(BUILD)/common.h.gch
	mkdir -p $(@D)
	g++ $(FLAGS) -include $(BUILD)/common.h -MMD -c $< -o $@

$(BUILD)/common.h.gch: tools/standard.h
	mkdir -p $(@D)
	cp $< $(BUILD)/common.h
	g++ $(FLAGS) $(BUILD)/common.h -o $@

-include $(OBJECTS:.o=.d)
