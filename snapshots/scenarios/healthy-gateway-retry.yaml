description: "The card gateway's first answer is a 504, and payment's retry recovers."
app: shop
journey: send-abroad
template: healthy-send-abroad
split: dev
