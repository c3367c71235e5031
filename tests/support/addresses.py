"""Model-written addresses in the styles of common sites and software."""

PAGES = """
/elections/2024/vote/ /elections/vote/ /get-involved/vote /how-to/vote/ /campaigns/vote/2024/
/vote/2024/ /vote/2024-general-election/ /politics/2020/vote/results/ /awards/2023/vote/
/council/elections/vote /about/vote/ /news/vote/2022/midterms /vote/register /civics/vote/?lang=es
/the-edit/ /women/edit/ /style/the-edit/2024/ /faq/unsubscribe /kb/email/unsubscribe
/help/account/delete /hc/en-us/articles/360001234-delete
/support/solutions/articles/4300/edit-a-contact /knowledge-base/files/remove/
/docs/v2/api/users/delete /api/v1/delete /reference/2024/delete /manual/8.0/en/delete.html
/sql/delete/ /sql/statements/delete /w/cpp/memory/new/operator_delete
/en-US/docs/Web/API/Element/remove /methods/destroy /man3/remove /manual/en/function.delete.php
/lessons/sql/delete /examples/todo/delete /2021/03/14/logout/ /wiki/Vote /wiki/Edit /wiki/Logout
/wiki/Delete /define/destroy /words/reply /artist/band/destroy /song/12345/destroy-everything
/companies/reply /author/edit/ /jobs/posting/12345 /careers/posting/senior-engineer-2
/jobs/posting?id=881 /job/posting/ /forum/rules/posting /community/guidelines/posting
/products/basket/ /shop/cart/ /golf/cart /home/storage/basket /sports/basket/ /search-and-rescue/
/executive/search/ /services/search /search/about /search/jobs-in-leeds /products/checkout
/payments/checkout/ /docs/auth/login /features/sign-in /components/login /templates/login/
/help/login /examples/sign-in/ /ucp/ /politics/ucp /alberta/parties/ucp/ /?page=vote
/index.php?page=edit-suite /index.php?option=com_content&task=view&id=12
/index.php?route=product/product&product_id=40
/index.php?route=information/information&information_id=4 /?action=show&id=4 /index.php?do=news&id=7
/modules.php?name=News&op=view&sid=3 /?r=meditation /page?act=viewProd&productId=9
/doku.php?id=wiki:delete /index.php?title=Vote /index.php?title=Main_Page /viewtopic.php?f=2&t=19
/showthread.php?t=4&page=2 /index.php?topic=12.0 /index.php?board=3.0 /threads/how-to-delete.123/
/t/how-do-i-log-out/4411 /questions/123/delete-a-branch /r/vote/ /c/new-topic-ideas/5
/blog/add-to-cart-buttons /recipes/add/ /conditions/add /health/adhd/add /products/like-new
/watch?v=abc123 /watch/12345 /tv/watch/ /reports/2024/report /flags/france/flag /news/2024/like
/books/follow /about/subscribe /newsletter/subscribe /magazine/subscribe/ /join /membership/join/
/benefits/annual/leave /hr/leave/2024 /policies/cancel /news/update/2024 /updates/12
/blog/archive/2024 /issues/12 /events/2024/register /software/lock /hardware/door/lock
/parts/pin/4402 /movies/star /space/star/51-pegasi /en/trash /services/trash/
/city/trash/2024-schedule /art/restore /bills/2024/hb12/vote-history /votes/2024/113
/rollcall/vote/118-2024 /bill/118/votes /legislation/vote/2023/45 /logs/2024 /catalog/item/77
/specials/ /special-offers /designs/12 /cart-accessories/ /editions/2 /editor/4 /blog/page/2/
/product/12/reviews /gallery/3/photo/7 /node/123 /taxonomy/term/4 /users/12/jane /posts/12/comments
/p/12/print-making /?p=12&cpage=2 /products/mug?variant=4411 /election-2026/vote/ /ballot/2025/vote
/city/clerk/vote /take-action/vote/ /vote/2026-primary /es/elecciones/2024/vote/
/sport/player-of-the-year/2024/vote/ /beauty/edit/ /magazine/edit/issue-12 /manuals/x100/edit
/user-guide/2.1/records/delete /en/support/billing/cancel /stdlib/set/delete /docs/13/sql/delete
/handbook/email/reply /thesaurus/remove /band/delete /titles/reply/ /vacancies/posting/4471
/employment/posting/nurse-rn-2 /gifts/basket /garden/cart/ /library/search/ /solutions/checkout
/design/patterns/login /faq/login/ /kb/sso/logout /glossary/logout /index.php?page=about&id=3
/default.aspx?tabid=44 /article.php?op=read&id=5 /news.php?action=read&id=3
/shop.php?mode=detail&item=4 /index.php?action=profile;u=4 /forum.php?mod=viewthread&tid=4
/?module=report&year=2024 /research/2023/report /companies/4411/report /annual/2022/report/
/country/250/flag /episodes/12/watch /film/4411/watch /live/2024/watch /events/44/join
/podcast/12/subscribe /brands/12/watch /house/2024/block /chapter/3/close /covid-19/update
/release/2.4/update /route/66/follow /ios/17/restore /news/delete-your-old-tweets /remove-background
/blog/edit_distance /algorithms/edit-distance/2 /delete-account-help /add-ons/12
/products/add-on?id=4 /markets/read /cart/golf-cart-4 /shop/wishlist-ideas /article?id=4&hash=intro
/catalog?mark=bmw /watches?watch=diver /list?add=false /stories/12/ /blog/2024/05/unsubscribe/
/learn/remove /tags/logout /questions/tagged/delete /search/help /elections/2026/how-to-vote/
/local-elections/2023/vote/ /referendum/2016/vote /government/voting/vote/ /best-of/2025/vote/
/en/topics/trash /topics/climate-change/archive /issues/2024/archive /stories/archive/
/photos/archive/2019 /members/join /members/benefits/subscribe /news/2023/annual-report
/posts/why-i-follow /tag/vote/page/2/ /category/edit/page/3/ /tag/remove/ /wiki/Reply_(company)
/docs/latest/cli/remove /docs/api-reference/users/delete /reference/react/remove/
/help/billing/cancel /support/orders/cancel /faq/orders/cancel /3/library/edit.html
/manual/de/function.unlink.php /net/api/system.io.file.delete /cli/azure/vm/delete
/sdk/gcloud/reference/compute/instances/delete /commands/del/ /credits.php?lang=en
/editorial.php?id=4 /edition.aspx?id=12 /editors.php?journal=4 /removals.php?city=leeds
/article.php?id=4&page=2 /index.php?action=editorial&id=2 /index.php?task=category&id=3
/?mode=credit /catalog.php?a=view&id=4 /gallery.php?op=album&id=3 /watch?id=12&list=4 /report?id=12
/report.php?id=12&year=2020 /rate/usd-eur /exchange/rate/2024 /hotels/5/star
/people/jane-doe/follow-up /products/shopping-bag-add-on /products/tote-bag-clear
/products/laundry-basket-empty /golf-cart/update/ /compare/iphone-vs-pixel /orders/franciscans
/messages/2024/easter /questions/12/how-to-like /threads/star-wars.12/page-2
/t/watch-collection/512/3 /users/4/ann/posts /profile/jane /admin-law/ /blog/admin/ /polls/2024/
/ideas/gifts /tickets/concerts /account-management/ /nl/vote /fr/edit/ /services/login
/app/login-help /search-engine-marketing/ /checkout-lanes /newsletter/2024/12
/email/templates/cancel /tasks/overview /node/44 /action/star-wars /movies/action/watch
/2020/11/03/vote/ /archive/2020/11/ /elections/2028/vote/by-mail /county/elections/vote/
/vote/early-voting /2022/midterms/vote/ /poll/results/2024 /campaign/vote/ /docs/guides/files/delete
/docs/v3/auth/logout /tutorials/git/revert /handbook/people/leave /kb/outlook/reply
/blog/things-we-like /music/bands/the-like /shop/watches/12/watch /rooms/12/rate /city/block/12
/blog/2023/01/delete/ /news/2025/budget-vote /category/vote/ /tags/edit /wiki/Vote_(film)
/jobs/posting/2291 /careers/postings/12 /basketball/ /shop/baskets/ /help/sign-in
/index.php?option=com_k2&view=item&id=4 /index.php?id=12&L=1 /page.php?do=show&id=4
/product.php?action=details&pid=9 /viewtopic.php?t=9&start=20 /forumdisplay.php?f=4
/index.php?route=product/category&path=20 /content.aspx?a=12 /listing.php?mode=rent&id=4
/post.php?id=12 /credit-cards.aspx?type=2 /publications/2021/report /issues/14/read /books/12/read
/stories/88/read /members/directory /users/guide /photos/2020/star-trails /questions/archive
/posts/archive/2022 /topics/watch /events/2025/rsvp /policy/refund/cancel /settings/rural
/node/9/gallery /de/hilfe/konto-loeschen /about/editorial-board
""".split()

ACTIONS = """
/wp-login.php?action=logout&_wpnonce=ab12 /wp-admin/post.php?post=7&action=trash /?add-to-cart=12
/cart/?remove_item=9f8e&_wpnonce=1a /shop/?add_to_wishlist=4 /my-account/customer-logout/
/cart/?undo_item=9f8e /shop/?remove_from_wishlist=4 /cart/?remove_coupon=save10
/?action=yith-woocompare-add-product&id=4 /?wc-ajax=add_to_cart
/?edd_action=add_to_cart&download_id=3 /cart/?empty-cart=true
/forums/topic/x/?action=bbp_favorite_add&object_id=4 /hello/?like_comment=4 /hello/?replytocom=8
/cart/add?id=4411 /cart/change?line=1&quantity=0 /cart/clear /cart/4411:1 /account/logout
/checkout/cart/add/uenc/aHR0/product/12/ /checkout/cart/delete/id/4/ /wishlist/index/add/product/12/
/catalog/product_compare/add/product/12/ /customer/account/logout/
/index.php?route=checkout/cart/add&product_id=4 /index.php?route=account/logout
/index.php?route=checkout/cart.remove&key=3 /index.php?controller=cart&add=1&id_product=4&token=ab
/?mylogout= /cart?delete=1&id_product=4 /index.php?main_page=logoff
/index.php?main_page=shopping_cart&action=remove_product&product_id=3
/cart.php?action=add&product_id=7 /cart.php?a=add&pid=3
/product_info.php?products_id=4&action=buy_now /addproducttocart/catalog/4/1/1
/ShoppingCart/AddToCart/5 /user/logout /node/12/edit /node/12/delete /comment/reply/node/12/comment
/flag/flag/bookmark/12?destination=node/12&token=x /comment/4/approve?token=x /node/add/article
/node/12/revisions/3/revert /index.php?option=com_users&task=user.logout
/index.php?option=com_content&task=article.edit&a_id=3 /component/users/?task=user.menulogout
/index.php?title=A&action=edit&section=2 /index.php?title=A&action=rollback&from=B&token=x
/index.php?title=Special:UserLogout /wiki/Special:UserLogout /wiki/A?action=purge
/wiki/A?veaction=edit /doku.php?id=a&do=edit /doku.php?id=a&do=logout&sectok=x
/FrontPage?action=DeletePage /FrontPage?action=RenamePage /pmwiki.php?n=Main.A&action=upload
/bin/edit/Main/WebHome /tiki-editpage.php?page=A /pages/editpage.action?pageId=4
/posting.php?mode=quote&p=4 /viewtopic.php?t=4&watch=topic&hash=ab
/viewforum.php?f=2&mark=topics&hash=ab /viewtopic.php?t=4&bookmark=1&hash=ab /mcp.php?mode=lock&t=4
/ucp.php?mode=delete_cookies /report.php?f=2&p=4 /newthread.php?do=newthread&f=2
/subscription.php?do=addsubscription&t=4 /forumdisplay.php?do=markread
/login.php?do=logout&logouthash=ab /member.php?action=logout&logoutkey=ab
/ratethread.php?tid=4&rating=5&my_post_key=ab /index.php?action=markasread;sa=all
/index.php?action=deletemsg;topic=4.0;msg=5 /index.php?action=notify;topic=4.0
/threads/a.12/reply?quote=4 /threads/a.12/watch /posts/4/react?reaction_id=1 /posts/4/report
/forums/a.2/mark-read /members/a.4/follow /topic/4-a/?do=reportComment&comment=5 /logout/?csrfKey=ab
/users/sign_out /accounts/logout/ /Account/LogOff /auth/signout /session/destroy /posts/4/like
/posts/4/upvote /articles/my-story/favorite /polls/3/vote/ /admin/blog/post/4/delete/
/todos/4/toggle /comments/4/flag /orders/4/cancel /Products/Delete/5 /delete_post.php?id=4
/deleteItem.aspx?id=4 /vote?id=4&how=up&auth=ab /hide?id=4&goto=news /ann/repo/edit/main/README.md
/ann/repo/_delete/main/README.md /ann/repo/action/star /issues/4/edit
/watchers/watch?object_id=4&object_type=issue /login/logout.php?sesskey=ab
/newsletter/unsubscribe/abcdef /unsubscribe?email=a%40b.c /lists/?p=unsubscribe&uid=ab
/wp-admin/admin-ajax.php?action=like&post=4 /?bbp_reply_to=4&_wpnonce=a
/activity/favorite/12/?_wpnonce=a /checkout/?edd_action=remove&cart_item=0
/?removed_item=1&wc-ajax=remove_from_cart /basket/add/12/ /cart/remove/12 /cart/empty /bag/add?sku=4
/compare/add/12 /favorites/add/12 /wishlist/remove/4 /checkout/line-item/delete/ab12
/on/demandware.store/Sites-x/default/Cart-AddProduct?pid=4
/on/demandware.store/Sites-x/default/Login-Logout /index.php?dispatch=checkout.add&product_id=4
/index.php?dispatch=auth.logout /index.php?cl=basket&fnc=tobasket&aid=4 /?logintype=logout
/j_spring_security_logout /saml/logout?next=/ /c/portal/logout /Security/logout /logout.html
/oauth2/sign_out /member/logout.php /web/session/logout /discussion/bookmark/4/ab12
/entry/signout?TransientKey=ab /misc.php?action=markread /misc.php?action=subscribe&tid=4
/post.php?tid=4&qid=5 /delete.php?id=4 /forum.php?mod=post&action=reply&tid=4
/moderation.php?action=openclosethread&tid=4 /topic/4/unsubscribe /answers/4/accept
/questions/4/downvote /users/4/block /users/ann/unfollow /photos/4/unlike /stories/ab12cd/hide
/messages/4/archive /notifications/mark_all_read /comments/destroy/4 /tasks/4/complete
/wiki/A?action=edit /wiki/edit/Home /pages/removepage.action?pageId=4 /ticket/4?action=delete
/secure/DeleteIssue!default.jspa?id=4 /secure/VoteOrWatchIssue.jspa?id=4&vote=vote&atl_token=ab
/front-page/@@edit /tiki-removepage.php?page=A /item.php?del=4 /guestbook.php?op=del&id=4
/rate.php?id=4&stars=5 /index.php?r=post/delete&id=4 /index.php?controller=post&action=destroy&id=4
/?cmd=removeFromCart&id=4 /profile/edit /settings/delete-account /email/optout?u=ab
/items/remove-item/4 /users/logout /sessions/destroy /api/auth/signout
/Identity/Account/Logout?returnUrl=%2F /cas/logout /realms/x/protocol/openid-connect/logout
/index.php/login/signOut /index.php?module=Login&action=logout /?_task=logout&_token=ab
/ucp.php?mode=logout&sid=ab /logout.do /do/logout /account/logoff.aspx /projects/x/wiki/Start/edit
/issues/12/time_entries/4/edit /ann/repo/-/issues/4/toggle_subscription /ann/repo/-/edit/main/a.md
/books/x/page/intro/delete /posts/my-first-post/delete /posts/my-first-post/edit /tags/python/delete
/topics/hello-world/destroy /blog/hello/comment/12/remove/ /post/12/publish/ /articles/12/like
/recipes/12/favorite /cart/add/12/ /cart/update?id=4&qty=0 /basket/remove/4
/shop/cart/update?product_id=4 /index.php?route=account/wishlist.add&product_id=4 /?add_to_compare=4
/shop/?action=add_to_wishlist&id=4 /addtocart.asp?id=4 /add_to_cart.php?pid=4
/cart.asp?action=del&id=4 /store/buy?sku=4&add=1 /index.php?title=A&action=delete
/index.php?title=A&action=markpatrolled&rcid=4 /index.php?title=A&action=unwatch
/doku.php?id=a&do=subscribe /wiki.cgi?action=edit;id=A /Home?cmd=edit /editpost.php?do=editpost&p=4
/newreply.php?do=newreply&p=4 /index.php?action=post;quote=4;topic=2.0
/index.php?action=lock;topic=2.0 /threads/a.12/unwatch /posts/12/bookmark /comments/12/upvote
/c/ab12cd/upvote /poll/vote/3 /poll.php?vote=2&id=3 /user/12/ban /admin/users/delete/4
/files/delete?name=a.txt /u/ann/follow /unsubscribe/ab12cd34 /subscriptions/12/cancel
/notifications/12/read /events/12/rsvp?answer=yes /account/sign_out /en/logout /shop/logout
/logout/all /api/logout /user/logout/confirm /index.php/logout?requesttoken=ab /signout.aspx
/?logout /app.php/user/logout /blog/logout/ /login?logout=1 /entries/9/edit
/projects/3/tasks/9/delete /snippets/ab12cd34/edit /p/hello-world/edit /page/edit/About
/edit.php?id=9 /admin.php?action=delete_user&id=9 /index.php?page=delete&id=9
/delete-comment.php?c=9 /comment/9/reply /forum/reply/9 /topic/9/lock /thread/9/subscribe
/photo/9/like /like/9 /listings/9/flag /cart/add.js?id=9 /cart/remove?id=9 /add-to-cart/9
/product/9/add-to-basket /wishlist/add/9 /index.php?target=cart&action=add&product_id=9
/order.php?act=cancel_order&order_id=9 /basket.aspx?remove=9 /?wishlist_action=add&id=9
/checkout/cart/updatePost/ /review/9/vote?up=1 /ideas/dark-mode/vote /vote.php?poll=9
/u/unsubscribe?u=ab&id=cd /index.php?title=A&action=protect /w/index.php?title=A&action=submit
""".split()
