apps:
  datasette: {first: {seconds: 60, megabytes: 100}, further: {seconds: 30, megabytes: 30}}
  django: {first: {seconds: 60, megabytes: 100}, further: {seconds: 30, megabytes: 30}}
  oscar: {first: {seconds: 60, megabytes: 100}, further: {seconds: 30, megabytes: 30}}
  wagtail: {first: {seconds: 60, megabytes: 100}, further: {seconds: 30, megabytes: 30}}
