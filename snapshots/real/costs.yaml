# What a bug adds to a build from an empty cache, measured on the build in docs/real-bugs.md.
# `first` is the app's first bug in that build, and `further` is the mean of its others.
apps:
  datasette: {first: {seconds: 41, megabytes: 90}, further: {seconds: 80, megabytes: 35}}
  django: {first: {seconds: 68, megabytes: 205}, further: {seconds: 60, megabytes: 79}}
  oscar: {first: {seconds: 194, megabytes: 595}, further: {seconds: 97, megabytes: 50}}
  wagtail: {first: {seconds: 72, megabytes: 290}, further: {seconds: 86, megabytes: 136}}
