# A parameter study that is safe under `make -j`: every rule writes its own files, and none appears half written.
#
#   make -j 4 -f examples/study/Makefile RUN=demo TRUTH=data-samples/human-2019.gaf.gz

RUN ?= demo
TRUTH ?= data-samples/human-2019.gaf.gz
OUT ?= results/study
ASPECT ?= MF
PSEUDOCOUNTS ?= 0 16
MUS ?= 0.2 0.5 0.8
GOPREDICT ?= gopredict
# make runs the jobs side by side, so each takes one thread.
FLAGS = --threads 1 --quiet

POINTS = $(foreach s,$(PSEUDOCOUNTS),$(foreach mu,$(MUS),$(s)_$(mu)))
pseudocount = $(word 1,$(subst _, ,$(1)))
mu = $(word 2,$(subst _, ,$(1)))

.SECONDARY:
.SECONDEXPANSION:

$(OUT)/metrics/summary.tsv: $(POINTS:%=$(OUT)/scores/%.h5) $(TRUTH)
	$(GOPREDICT) evaluate $(POINTS:%=$(OUT)/scores/%.h5) --train $(RUN)/train.h5 --truth $(TRUTH) -o $(@D)

$(OUT)/bias/%.h5: $(RUN)/train.h5
	$(GOPREDICT) labelbias $< --aspect $(ASPECT) --pseudocount $* $(FLAGS) -o $@

# The pseudocount changes no network weight, so one composite serves all points.
$(OUT)/composite.h5: $(RUN)/networks.h5 $(OUT)/bias/0.h5
	$(GOPREDICT) combine $^ $(FLAGS) -o $@

$(OUT)/scores/%.h5: $(OUT)/composite.h5 $(OUT)/bias/$$(call pseudocount,$$*).h5
	$(GOPREDICT) solve $^ --mu $(call mu,$*) $(FLAGS) -o $@
