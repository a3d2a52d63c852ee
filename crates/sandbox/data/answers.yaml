# What the sandbox's agent says. It reads this file again whenever you save it.
#
#   ask       Phrases. One matches a message that holds all of its words. The longest wins.
#   say       One message, or a list that is sent one by one.
#   hand_off  Then passes the thread to a human.
#   action    Asks for `fields`, then says `then`, where {field} stands for an answer.
#   first     Wins over every answer without it.

greeting: Hello! How can I help you today?
unsure: I'm not sure I understood. Could you put it another way?
stuck: I can't work this one out, so I'm bringing in someone from our team.

answers:
  - ask: [person, human, operator, representative, manager, talk to someone, speak to someone, persona, 人工]
    say: Of course. I'm bringing in someone from our team now.
    hand_off: true
    first: true

  - ask: [demo, trade price, trade account, bulk, wholesale, quote]
    say: We'd be glad to help. Leave your details and our trade team will get in touch.
    action:
      slug: collect_lead
      fields: [name, email]
      then: Thank you, {name}. Our trade team will write to {email} within one working day.

  - ask: [charged twice, double charge, two charges]
    say: Sorry about that. Leave your details and I'll bring in someone who can refund it.
    action:
      slug: collect_lead
      fields: [name, email]
      then: Thank you, {name}. Someone from our team is joining now.
      hand_off: true

  # Two actions share this slug, so their results must name agent_action_uuid.
  - ask: [book fitting, boot fitting]
    say: Gladly. Which day suits you for a boot fitting?
    action:
      slug: book_visit
      uuid: 5b0c1f52-7a34-4d0e-9a61-0f17b007f171
      fields: [name, day]
      then: Thank you, {name}. Your fitting is booked for {day}.
  - ask: [book repair, book workshop]
    say: Gladly. Which day would you like to bring it to the workshop?
    action:
      slug: book_visit
      uuid: 9d4e6a10-2c8b-4f73-b5e2-4e9a12c0ffee
      fields: [name, day]
      then: Thank you, {name}. The workshop expects you on {day}.

  - ask: [where order, track, order status, where parcel]
    say:
      - One moment while I look that up.
      - Orders leave us within one working day, and the **tracking link** is in your shipping email.

  - ask: [delivered nothing, delivered missing, lost parcel, cancel, change address]
    say: That needs someone from our warehouse team. I'm bringing them in now.
    hand_off: true

  - ask: [refund, where refund, when refund, money back]
    say: Refunds go back to your original payment method within 3 to 5 working days of your return reaching us.

  - ask: [return, return policy, exchange, send back]
    say: |-
      You can return unused items within **30 days**:

      1. Start at [help.example.com/returns](https://help.example.com/returns).
      2. Print the free label.
      3. Drop the parcel at any post office.

  - ask: [shipping, delivery, ship, postage]
    say: Standard shipping takes 3 to 5 working days and is free over $75. Express takes 1 to 2 and costs $24.

  - ask: [size, sizing, fit]
    say: Our jackets fit true to size. For boots, go half a size up to leave room for thick socks.

  - ask: [warranty, guarantee, broken, snapped, repair]
    say: Everything we make has a two-year warranty. Send a photo to repairs@example.com and we'll repair or replace it.

  - ask: [gift card, voucher]
    say: Gift cards last for two years. Enter the 16-digit code at checkout, without spaces.

  - ask: [discount, coupon, promo code]
    say: I can't hand out codes, but our newsletter announces every sale.

  - ask: [opening hours, when open, hours]
    say: Our team is here Monday to Friday, 9:00 to 17:00. I'm here all the time.

  - ask: [devolución, devolver, hola devolución]
    say: Puedes devolver cualquier artículo sin usar en un plazo de 30 días.

  - ask: 退货
    say: 未使用的商品可以在 30 天内免费退货。

  - ask: ping
    say: pong

  - ask: [thanks, thank, bye]
    say: You're welcome. Enjoy the trail!

  - ask: [hello, hi, hey]
    say: Hello! Ask me about orders, shipping, returns or sizes.
