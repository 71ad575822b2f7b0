description: The first sign-in is rightly refused, and the second works.
app: shop
journey: second-try
template: healthy-second-try
split: test
