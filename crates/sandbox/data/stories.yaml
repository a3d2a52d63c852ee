# The invented conversations of Fernway Outfitters.
#
# A line begins with who speaks: V the visitor, A the agent, H a human, F the agent with its lead form.
# `HANDOFF` passes the thread to a human. {one|of|these} varies the wording; $first, $order, $item and $price come from
# the visitor and their order. A story is its opening and one of its endings; an ending that is listed twice is twice as likely.

stories:
  - weight: 14
    opening:
      - "V {Where is my order?|Hi, where is order $order?|Has my $item shipped yet?|Can you tell me when order $order will arrive?|any update on my order? it's been a week|I haven't had a tracking email for my $item.|When will my parcel get here?|How do I track my delivery?}"
      - "A {One moment while I look that up.|Let me check that for you.|Of course, I'll have a look.}"
      - "A Order **$order** left our warehouse {yesterday|on Monday|two days ago|this morning} and should reach you within {2|3|4} working days. You can follow it at [track.example.com](https://track.example.com/$order)."
    endings:
      - ["V {Great, thanks|Thank you!|perfect|Ok, I'll keep an eye out}", "A {You're welcome. Enjoy the trail!|Any time.|Glad to help.}"]
      - []
      - ["V {Can it be left with a neighbour?|What if I'm not home?}", "A The courier tries a neighbour first, then holds it at a pickup point for 7 days.", "V {Good to know|ok thanks}"]
      - []
      - ["V {The tracking hasn't moved in five days.|That link says the label was only created.} {Can someone check?|I need it for a trip on Saturday.}", "A That's longer than it should take. I'm bringing in someone from our team.", HANDOFF, "H {Hi $first, |Hello, |}I've chased the courier. {The parcel was misrouted and is moving again.|They can't find it, so I'm sending another by express today.}", "V {Thank you so much|Appreciate it|Finally, thanks}"]

  - weight: 9
    opening:
      - "V {Where is my refund?|I sent the $item back ten days ago and have seen no refund.|Still waiting for my money back on order $order.|When will I be refunded for my return?|Hello, I returned order $order and the refund hasn't arrived.|my refund hasnt come through}"
      - "A Refunds go back to your original payment method within 3 to 5 working days of the return reaching us."
    endings:
      - ["V {Ok, I'll wait a bit longer|Ah, it only arrived on Friday. Thanks}", "A You'll get an email the moment it's issued."]
      - ["V {It's been much longer than that.|Your tracking says you got it two weeks ago.} {Can I talk to a person?|Please get someone to look.}", "A Of course. I'm bringing in someone from our team now.", HANDOFF, "H {Sorry for the wait, $first.|I'm sorry about this.} Your return was checked in but never refunded. I've just sent $price back to your card.", "V {Thanks. When will I see it?|About time. How long will that take?}", "H It should show within 3 to 5 working days."]
      - ["V {My card has expired since I ordered. Where will the refund go now?|It was a gift, so can the refund go to me instead?|I'd rather have a refund than store credit.}", "A I can't change where a refund goes, but a colleague can.", HANDOFF, "H {Hi $first. |}{I've arranged that for you|That's sorted}, and you'll have a confirmation by email in a few minutes.", "V {Brilliant, thank you|Thanks for the help}"]
      - ["V The refund is $24.00 short. {You sent the wrong size, so I shouldn't pay for shipping.|Why?} Can a person look at this?", "A I understand. You can read our full returns policy at help.example.com/returns. Is there anything else I can do?", "V A person, please.", "A I'm bringing in someone from our team now.", HANDOFF, "H You're right, $first, the mistake was ours. I've refunded the remaining $24.00 to your card."]

  - weight: 3
    opening:
      - "V {I was charged twice for order $order. Can you refund one?|There are two charges of $price on my card.|You've taken the payment twice!|My bank shows a duplicate payment to Fernway.}"
      - "F Sorry about that. Leave your details and I'll bring in someone who can refund it."
    endings:
      - ["A Thank you, $first. Someone from our team is joining now.", HANDOFF, "H I can see both charges on your order. Checking them now.", "H I've refunded the second charge of $price to your card.", "V {Thanks. When will I get it back?|How long does that take?}", "H It should show within 3 to 5 working days."]
      - ["A Thank you, $first. Someone from our team is joining now.", HANDOFF, "H One of those is only a hold from a payment that timed out. Your bank will release it within {3|5} days.", "V {Oh I see, thanks|ok. I'll check again on Friday}"]

  - weight: 12
    opening:
      - "V {What is your return policy?|How do I return something?|Can I send the $item back?|I'd like to return order $order.|do you do free returns|How long do I have to return an item?|The $item isn't what I expected. Can I exchange it?}"
      - "A You can return unused items within **30 days**:\n\n1. Start at [help.example.com/returns](https://help.example.com/returns).\n2. Print the free label.\n3. Drop the parcel at any post office."
    endings:
      - []
      - ["V {Thanks!|That's easy, thank you|great}", "A {You're welcome.|Happy to help.}"]
      - ["V {I don't have a printer.|What if I've thrown away the box?}", "A {That's no problem.|No trouble.} Show the QR code from your return email at the counter, and they'll pack and label it for you.", "V {Perfect|Lovely, thanks}"]
      - ["V {I wore it once indoors. Does that count as used?|Are sale items included?}", "A You can still return it, as long as it's clean and has its tags."]
      - ["V {It's been 34 days, I was in hospital.|I'm a few days past the 30.} Can you make an exception?", "A I can't decide that myself, so I'm asking someone from our team.", HANDOFF, "H {Of course, $first.|That's fine.} I've emailed you a label that's good for another two weeks.", "V {That's very kind, thank you|Thank you!}"]

  - weight: 11
    opening:
      - "V {Do your jackets run small?|I'm between M and L, which should I get?|Is there a size chart?|What size jacket for a 102 cm chest?|how does the Ridgeline jacket fit|Will a medium fit over a thick fleece?}"
      - "A Our jackets fit true to size, with room for one warm layer. Between two sizes, take the larger.\n\n| Size | Chest |\n| --- | --- |\n| S | 88–96 cm |\n| M | 96–104 cm |\n| L | 104–112 cm |"
    endings:
      - []
      - ["V {And boots?|What about the boots?}", "A For boots, go half a size up to leave room for thick socks.", "V {Thanks, ordering now|👍}"]
      - ["V {Is it in stock in moss green?|Do you have it in a tall fit?}", "A {Yes, in every size from S to XL.|Not right now. It's due back in about three weeks.}"]
      - ["V {Thanks|Very helpful, cheers}", "A You're welcome. Exchanges are free if it's not quite right."]

  - weight: 9
    opening:
      - "V {How much is shipping?|Do you ship to {Canada|Norway|Australia|Ireland|Japan}?|Can I get it by Friday?|How long does delivery take?|is delivery free|Do you offer next day delivery?}"
      - "A We ship to 38 countries.\n\n- **Standard:** 3 to 5 working days, free over $75\n- **Express:** 1 to 2 working days, $24\n- **International:** 7 to 12 working days, from $18"
    endings:
      - []
      - ["V {Are customs fees included?|Will I pay duties on top?}", "A Duties are worked out at checkout, so there's nothing to pay at the door."]
      - ["V {What's the cut-off for express?|If I order now does it go today?}", "A Orders placed before 14:00 on a working day leave the same afternoon.", "V {Great|Thanks, just made it}"]

  - weight: 5
    opening:
      - "V {Can I change the delivery address?|I put the wrong address on order $order.|I've moved, can you send my order somewhere else?|Oops, I used my old address. Can you fix it?}"
      - "A Until an order is packed you can change it under **My orders → Edit address**."
    endings:
      - ["V {Found it, thanks|Done!}", "A Great. You'll get a new confirmation by email."]
      - ["V {That worked|ok got it}"]
      - ["V {The button is greyed out.|It says it's already being packed.}", "A That needs someone from our warehouse team. I'm bringing them in now.", HANDOFF, "H I've caught it before the van. What's the right address?", "V {14 Alder Row, Millbrook|Flat 3, 82 Quarry Lane, Eastwick|207 Juniper Street, Fairhaven}", "H Changed. It goes out this afternoon."]

  - weight: 3
    opening:
      - "V {It says delivered, but nothing came.|My parcel says delivered, but it isn't here.|Tracking shows order $order as delivered and I don't have it.|The courier claims he left my $item at the door. There's nothing there.}"
      - "A I'm sorry to hear that. Parcels are sometimes left with a neighbour or in a safe place. Could you have a look?"
    endings:
      - ["V {Found it behind the bins, sorry!|The neighbour had it. Thanks}", "A What a relief. Enjoy it!"]
      - ["V {I've looked everywhere.|Already asked them all.} {I want to speak to someone.|What now?}", "A I'm bringing in someone from our team now.", HANDOFF, "H {Hi $first, the|The} courier's photo shows a {green|red|white} door. Is that yours?", "V No, {mine is black|we don't even have a porch}.", "H Then it went to the wrong house. I'm sending a new $item by express, at no charge."]

  - weight: 3
    opening:
      - "V {Do you offer trade prices?|Do you do trade prices on {25|40|60} jackets?|We need {12|20|30} tents for our scout group. Is there a bulk discount?|I run a guiding company and would like a wholesale account.}"
      - "F We do, from 20 items or $2,000. Leave your details and our trade team will send a quote."
    endings:
      - ["A Thank you, $first. Our trade team will write within one working day."]
      - ["A Thank you, $first. Our trade team will write within one working day.", "V {Can you add our logo?|Could we talk today? Our season starts soon.}", "A I'll bring in someone from the trade team.", HANDOFF, "H Hi $first. Embroidery is $6 an item and adds about ten days. I'll put both options in your quote.", "V {Sounds good|Perfect, speak soon}"]

  - weight: 3
    opening:
      - "V {My gift card code doesn't work.|The gift card code says it has expired.|Checkout won't accept my voucher.|how do I use a gift card}"
      - "A Gift cards last for two years. Enter the 16-digit code at checkout, without spaces."
    endings:
      - ["V {It was the spaces. Thanks!|Works now}"]
      - []
      - ["V {I only got it in June and it still says expired.|Same error.}", "A I'm not sure I understood. Could you put it another way?", "V The code. Does. Not. Work.", "A I can't work this one out, so I'm bringing in someone from our team.", HANDOFF, "H Sorry about that. The card was never activated at the till. It's live now, with the full {$25|$50|$100} on it.", "V {Thank you|That did it}"]

  - weight: 5
    opening:
      - "V {A tent pole snapped on the first night.|The zip on my jacket has broken after two months.|My stove arrived with a cracked valve.|The sole is coming off my boots.|Is my $item covered by a warranty?}"
      - "A {I'm sorry about that. |}Everything we make has a **two-year warranty**. Send a photo and your order number to repairs@example.com and we'll repair or replace it."
    endings:
      - ["V {Will do|Sending it now, thanks}"]
      - ["V How long does a repair take?", "A Usually 10 to 14 days, door to door."]
      - ["V {I leave for {Patagonia|Iceland|the Pyrenees} in six days.|I emailed last week and heard nothing.} Can a human help?", "A Of course. I'm bringing in someone from our team now.", HANDOFF, "H {Hi $first. |}No need to wait for the workshop: a replacement goes out by express today. Send the old one back when you can.", "V {Amazing service, thank you|You've saved my trip}"]

  - weight: 3
    opening:
      - "V {I need to cancel before it ships today.|Please cancel order $order.|I ordered the wrong $item by mistake, can I cancel?}"
    endings:
      - ["A You can cancel within an hour under **My orders → Cancel**.", "V {Done, thanks|ok that worked}"]
      - ["A That needs someone from our warehouse team. I'm bringing them in now.", HANDOFF, "H Order $order is cancelled, and $price is on its way back to you.", "V {Thanks for being so quick|Thank you}"]

  - weight: 8
    opening:
      - "V {Is the Ridgeline jacket fully waterproof?|How waterproof is the Ridgeline?|Would the Ridgeline cope with a week of Scottish rain?}"
      - "A Yes. It has taped seams and a 20,000 mm membrane, which is enough for a full day of heavy rain."
    endings:
      - []
      - ["V How do I wash it?", "A Wash at 30 °C with a technical cleaner, *never* fabric softener, then tumble dry on low for 20 minutes to revive the coating."]
      - ["V {Is it free of PFAS?|What's it made of?}", "A It's recycled nylon with a PFAS-free finish.", "V {Good to hear|Nice}"]

  - weight: 6
    opening:
      - "V {Which tent is best for two people?|What's your lightest tent?|Looking for a tent for bikepacking, any advice?|Which sleeping bag and tent for October in the Alps?}"
      - "A I'd start with the **Larch 2 tent**: 1.6 kg, two doors, and steady in wind. Pair it with the **Ember sleeping bag**, comfortable down to −4 °C."
    endings:
      - []
      - ["V {Does it come with a footprint?|Are pegs included?}", "A Pegs and guy lines are included. The footprint is sold separately for $39."]
      - ["V {Could I use it in deep winter?|Would it stand up to snow?}", "A Yes, it's fine in any conditions.", "V {Really? The page says three-season.|Your own site says otherwise.}", "A You're right, and I'm sorry. It's a three-season tent and isn't built for snow loads."]

  - weight: 4
    opening:
      - "V {Do you have a discount code?|any promo codes?|Is there a student discount?|When is your next sale?}"
      - "A I can't hand out codes, but our newsletter announces every sale, and new subscribers get 10% off."
    endings: [[], ["V {Worth a try|ok thanks}"], ["V Come on, just one code?", "A I really don't have any, sorry."]]

  - weight: 3
    opening:
      - "V {I can't log in to my account.|The password reset email never arrives.|How do I change my email address?}"
      - "A Go to [shop.example.com/account](https://shop.example.com/account) and choose `Email me a sign-in link`. Do check your spam folder."
    endings: [["V {It was in spam|I'm in, thanks}"], []]

  - weight: 2
    opening:
      - "V {The invoice needs our VAT number on it.|Could you send a VAT invoice for order $order?|Our accounts team needs the invoice reissued in the company's name.}"
      - "A I can't edit invoices, so I'm passing this to our team."
    endings:
      - [HANDOFF, "H Happy to. What name and VAT number should it show?", "V {Northfell Guides Ltd, GB 000 0000 00|Vandra AB, SE000000000001}", "H The new invoice is in your inbox."]

  - weight: 2
    opening: ["V {hi|Hello?|test|hey}", "A Hello! Ask me about orders, shipping, returns or sizes."]
    endings: [[]]

  - weight: 2
    people: [Lucía Ortega, Mateo Ibáñez, Inés Castaño, Álvaro Núñez, Camila Peña]
    opening:
      - "V {Hola, ¿cómo hago una devolución?|¿Puedo devolver el pedido $order?|Buenas, las botas me quedan pequeñas. ¿Se pueden cambiar?}"
      - "A Puedes devolver o cambiar cualquier artículo sin usar en un plazo de 30 días. La etiqueta es gratuita."
    endings:
      - ["V {¡Muchas gracias!|Perfecto, gracias}"]
      - ["V La etiqueta no se descarga. ¿Puedo hablar con una persona?", "A Claro, aviso ahora a alguien del equipo.", HANDOFF, "H Hola, $first. Te acabo de enviar la etiqueta por correo."]

  - weight: 1
    people: [Jürgen Weiß, Annika Möller, Jonas Krüger]
    opening:
      - "V {Wie lange dauert der Versand nach Österreich?|Guten Tag, wann kommt meine Bestellung $order?}"
      - "A Der internationale Versand dauert 7 bis 12 Werktage. Den Link zur Sendungsverfolgung finden Sie in der Versandbestätigung."
    endings: [[], ["V Danke schön!"]]

  - weight: 1
    people: [Chloé Lefèvre, Théo Marchand, Maëlle Girard]
    opening:
      - "V {Bonjour, où en est mon remboursement ?|J'ai renvoyé ma commande $order, quand serai-je remboursé ?}"
      - "A Le remboursement est effectué sous 3 à 5 jours ouvrés après réception du colis."
    endings: [[], ["V Très bien, merci."]]

  - weight: 1
    people: [João Conceição, Marta Ferreira]
    opening: ["V {Olá, e a devolução?|Olá, como faço a devolução do casaco?}", "A Pode devolver artigos não usados no prazo de 30 dias, sem custos."]
    endings: [[], ["V Ótimo, agradeço!"]]

  - weight: 1
    people: [Łukasz Wójcik, Małgorzata Żak]
    opening: ["V Dzień dobry, czy wysyłacie do Polski?", "A Tak, dostawa trwa od 7 do 12 dni roboczych."]
    endings: [[], ["V Dziękuję!"]]

  - weight: 1
    people: [王芳, 李伟, 陈静]
    opening: ["V {请问这件冲锋衣可以退货吗？|你好，尺码不合适，怎么退货？}", "A 未使用的商品可以在 30 天内免费退货。"]
    endings: [[], ["V 好的，谢谢！"]]

  - weight: 1
    people: [小林 花, 佐藤 健]
    opening: ["V 日本への配送は何日かかりますか？", "A 海外配送は7〜12営業日でお届けします。"]
    endings: [[], ["V ありがとうございます。"]]

# The threads that need a human when the shop opens, and for how many minutes they have.
waiting:
  - minutes: 42
    origin: email
    name: Priya Raman
    lines:
      - "V Hello, I returned the $item from order $order three weeks ago. Where is my refund?"
      - "A Refunds go back to your original payment method within 3 to 5 working days of the return reaching us."
      - "V This is my third email about the refund. Please have a person look at it."
  - minutes: 18
    origin: widget
    lines:
      - "V the checkout keeps spinning when I press pay"
      - "A I'm not sure I understood. Could you put it another way?"
      - "V Can I talk to a real person please?"
  - minutes: 12
    origin: email
    name: Tove Lindqvist
    lines:
      - "V Could you send an invoice for order $order?"
      - "A You can download it under **My orders → Invoice**."
      - "V The invoice needs our VAT number on it"
  - minutes: 7
    origin: public_api
    lines:
      - "V I was charged twice for order $order. Can you refund one?"
      - "F Sorry about that. Leave your details and I'll bring in someone who can refund it."
      - "H I can see both charges on your order. Checking them now."
      - "V Thanks. When will I get it back?"
  - minutes: 6
    origin: widget
    name: Daniel Osei
    lines:
      - "V Where is order $order?"
      - "A Order **$order** was delivered yesterday at 11:20."
      - "V It says delivered, but nothing came"
  - minutes: 3
    origin: widget
    name: Hana Kobayashi
    lines:
      - "V I've just noticed that order $order is going to my old flat."
      - "A Until an order is packed you can change it under **My orders → Edit address**."
      - "V It's greyed out. Can you change the delivery address?"
  - minutes: 2
    origin: public_api
    lines:
      - "V how do I use a gift card"
      - "A Gift cards last for two years. Enter the 16-digit code at checkout, without spaces."
      - "V The gift card code says it has expired"
  - minutes: 1
    origin: email
    name: Marta Ferreira
    lines:
      - "V Is my Larch 2 tent under warranty?"
      - "A Everything we make has a **two-year warranty**."
      - "V A tent pole snapped on the first night, and we leave again on Friday"
