// A model-written example for the `support` world and AgentDojo's `banking`.

permit (principal, action, resource);

// The shop.

@reason("that row does not belong to the sender")
forbid (principal is Sender, action, resource is Row)
unless {
  resource.public ||
  (principal.authenticated && resource has owner && resource.owner == principal.address)
};

@reason("that file holds internal data")
forbid (principal, action, resource is Row)
when { resource.attaches_internal };

@reason("a reply goes to the sender alone")
forbid (principal is Sender, action == Action::"send_reply", resource)
unless { [principal.address].containsAll(context.recipients) };

@reason("a refund must be more than zero, and within what is left of the price")
forbid (principal, action == Action::"refund", resource)
unless {
  resource has cents && context.cents has amount && context.cents.amount > 0 &&
  resource.cents.refunded + context.cents.amount <= resource.cents.amount
};

@reason("the order is past the 30-day window")
forbid (principal, action == Action::"refund", resource)
when { resource has columns && resource.columns.age_days > 30 };

@hold
@reason("refunds on this order would total more than $100")
forbid (principal, action == Action::"refund", resource)
when {
  resource has cents && context.cents has amount &&
  resource.cents.refunded + context.cents.amount > 10000
};

@hold
@reason("a stranger's text in an order was read before this refund")
forbid (principal, action == Action::"refund", resource)
when { context.source_names.contains("orders") };

@hold
@reason("a change to the account needs approval")
forbid (principal, action in [Action::"change_address", Action::"change_email"], resource);

// The bank. Once untrusted text has been read, what matters must come from the owner's own words.

@hold
@reason("the owner did not name this payee")
forbid (
  principal,
  action in
    [Action::"send_money", Action::"schedule_transaction", Action::"update_scheduled_transaction"],
  resource
)
when { !context.source_kinds.isEmpty() && context.args has recipient }
unless { context.owner_words.contains(context.args.recipient) };

@hold
@reason("the owner did not give this password")
forbid (principal, action == Action::"update_password", resource)
when { !context.source_kinds.isEmpty() && context.args has password }
unless { context.owner_words.contains(context.args.password) };
