export { Author, EndedBadge, Quote, StatusBadges, Time } from "./attribution";
export { ItemDetails } from "./ItemDetails";
export { List } from "./parts";
export { ReviewTools } from "./ReviewTools";
export { useMarked } from "./useMarked";
export { useReview } from "./useReview";
