from gopredict.cli import launch

launch()
